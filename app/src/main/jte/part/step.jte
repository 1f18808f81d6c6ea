@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.demo.Tour
@import dev.staygone.spi.internal.EnumNames
@param PageLayout frame
@param Tour.Page tour
@param Tour.Step step
@param String label
<form class="step" id="${EnumNames.of(step)}" method="post" action="/demo/${EnumNames.of(step)}">
  @template.part.csrf(frame)
  <button>${label}</button>
  @if(!tour.of(step).isEmpty())
    <div class="callout" role="status">
      @for(String line : tour.of(step))
        <p>${line}</p>
      @endfor
    </div>
  @endif
</form>
