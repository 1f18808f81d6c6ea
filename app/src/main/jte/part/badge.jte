@import dev.staygone.app.console.Tone
@param Tone tone
@param String text
<span class="badge ${tone.css()}"><span aria-hidden="true">${tone.sign()}</span> ${text}</span>
