@import dev.staygone.app.console.Plot
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.app.console.DisplayFormat
@param Plot plot
@if(plot.passes().isEmpty())
  <p class="quiet">No pass has ended yet. The service starts one by itself.</p>
@else
  <figure class="plot">
    <div class="axis quiet"><span>${DisplayFormat.number(plot.top())}</span><span>0</span></div>
    <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${plot.summary()}">
      @for(Plot.Bar bar : plot.bars())
        <rect class="${StatusStyle.of(bar.pass().ending()).css()}" x="${bar.left() + bar.width() * 0.15}" width="${bar.width() * 0.7}" y="${100 - bar.height()}" height="${bar.height()}"></rect>
        <line x1="${bar.left()}" x2="${bar.left() + bar.width()}" y1="${100 - bar.cap()}" y2="${100 - bar.cap()}"></line>
      @endfor
    </svg>
    <figcaption class="quiet">A bar for each pass since ${DisplayFormat.time(plot.passes().get(0).at())}. The dashed line is the cap. ${plot.summary()}</figcaption>
  </figure>
@endif
