@import dev.staygone.app.console.Frame
@param Frame frame
<input type="hidden" name="csrf" value="${frame.csrf()}">
