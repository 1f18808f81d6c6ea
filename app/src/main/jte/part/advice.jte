@import dev.staygone.spi.Advice
@param Advice advice
<div class="callout warn" role="alert"><p>${advice.cause()}</p><p class="quiet">${advice.nextStep()}</p></div>
