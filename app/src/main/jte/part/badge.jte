@import dev.staygone.app.console.StatusStyle
@param StatusStyle tone
@param String text
<span class="badge ${tone.css()}"><span aria-hidden="true">${tone.sign()}</span> ${text}</span>
