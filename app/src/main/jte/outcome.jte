@import dev.staygone.app.console.Confirmations
@import dev.staygone.app.console.PageLayout
@import dev.staygone.spi.Advice
@param PageLayout frame
@param Confirmations.Answer page
@template.part.layout(frame = frame, title = page.outcome() == null ? "Working" : page.outcome().headline(), waits = page.outcome() == null, body = @`
  <section class="card narrow">
    @if(page.outcome() == null)
      <h1>It is being carried out</h1>
      <progress aria-label="Working"></progress>
      <p class="quiet">This page shows the result when there is one. The work goes on if you leave.</p>
    @else
      <h1 id="outcome">${page.outcome().headline()}</h1>
      <ul class="effects">
        @for(String line : page.outcome().lines())
          <li>${line}</li>
        @endfor
      </ul>
      @for(Advice problem : page.outcome().problems())
        @template.part.advice(problem)
      @endfor
      <p><a id="next" href="${page.outcome().next().path()}">${page.outcome().next().text()}</a></p>
    @endif
  </section>
`)
