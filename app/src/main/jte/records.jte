@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.Link
@import dev.staygone.app.console.RecordScreens
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.gate.LifecycleState
@import dev.staygone.review.RecordInspector
@param PageLayout frame
@param RecordScreens.Browse page
@template.part.layout(frame = frame, title = "Records", body = @`
  <h1>Records</h1>
  <form class="card fields" method="post" action="/records">
    @template.part.csrf(frame)
    <label>Source <select name="source">@template.part.options(page.sources(), page.source())</select></label>
    <label class="wide">ID, or keyed hash <input name="id" required autocomplete="off"></label>
    <button class="primary">Find</button>
  </form>
  <nav class="tabs" aria-label="Sources">
    @for(String name : page.sources())
      <a href="${Link.query("/records", "source", name)}" aria-current="${name.equals(page.source()) ? "page" : null}">${name}</a>
    @endfor
  </nav>
  <section class="card">
    @if(page.records().items().isEmpty())
      <p>This source has no records yet. They come with its first sync, or with a writer's first batch.</p>
    @endif
    <ul class="rows">
      @for(RecordInspector.Summary one : page.records().items())
        <li class="split tight"><a href="${Link.record(page.source(), one.key())}">${one.id()}</a> @template.part.badge(tone = one.state() == LifecycleState.LIVE ? StatusStyle.GOOD : StatusStyle.PLAIN, text = DisplayFormat.of(one.state()))</li>
      @endfor
    </ul>
    @template.part.more(page.records().next())
  </section>
`)
