@import dev.staygone.app.console.ErasureScreens
@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.ledger.ErasureLog
@param PageLayout frame
@param ErasureScreens.Requests page
@template.part.layout(frame = frame, title = "Erasures", body = @`
  <h1>Erasures</h1>
  @if(!page.pending().isEmpty())
    <h2>Pending</h2>
    <ul class="rows card">
      @for(ErasureScreens.Timed one : page.pending())
        <li class="split"><a href="/erasures/${one.request()}">${one.request()}</a> @template.part.badge(one.tone(), one.inWords())</li>
      @endfor
    </ul>
  @endif
  <form class="card" method="post" action="/mentions">
    <h2>Find a person first</h2>
    @template.part.csrf(frame)
    <div class="fields">
      <label class="wide">Name, address or number <input name="text" required autocomplete="off" spellcheck="false"></label>
      <button>Find mentions</button>
    </div>
    <p class="quiet">Every record is read, in any state. Letter case and spacing do not matter, and the text is not stored.</p>
  </form>
  <div class="columns">
    <form class="card" method="post" action="/erasures">
      <h2>New request by IDs</h2>
      @template.part.csrf(frame)
      <label>Source <select name="source">@template.part.options(page.sources(), "")</select></label>
      <label>IDs, one on each line <textarea name="ids" rows="3" required autocomplete="off" spellcheck="false"></textarea></label>
      <button id="preview">Preview…</button>
    </form>
    <form class="card" method="post" action="/erasures">
      <h2>New request by data subject</h2>
      @template.part.csrf(frame)
      <label>Subject, such as an e-mail address <input name="subject" required autocomplete="off" spellcheck="false"></label>
      <p class="quiet">Every source with a <code>subject_field</code> is searched.</p>
      <button>Preview…</button>
    </form>
  </div>
  <h2>All requests, oldest first</h2>
  <section class="card">
    @if(page.all().items().isEmpty())
      <p>There have been none. Make one above: you see a preview before anything is erased.</p>
    @endif
    <ul class="rows">
      @for(ErasureLog.Request one : page.all().items())
        <li class="split">
          <div><a href="/erasures/${one.id()}">${one.id()}</a><p class="quiet">By ${one.requestedBy()}${one.reference() == null ? "" : ": " + one.reference()}</p></div>
          @template.part.badge(tone = one.completedAt() == null ? StatusStyle.WARN : StatusStyle.GOOD, text = one.completedAt() == null ? "pending" : "complete")
        </li>
      @endfor
    </ul>
    @template.part.more(page.all().next())
  </section>
`)
