@import dev.staygone.app.console.PageLayout
@param PageLayout frame
<input type="hidden" name="csrf" value="${frame.csrf()}">
