@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.Link
@import dev.staygone.app.console.MentionScreens
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.erase.Mentions
@param PageLayout frame
@param MentionScreens.Page page
@template.part.layout(frame = frame, title = "Mentions", waits = page.stage() != null, body = @`
  @if(page.stage() != null)
    <section class="card narrow">
      <h1>Searching ${page.stage().name()}</h1>
      @if(page.stage().total() == null)
        <progress aria-label="Searching"></progress>
        <p>${DisplayFormat.count(page.stage().done(), "record")} read.</p>
      @else
        <progress aria-label="Searching" value="${DisplayFormat.percent(page.stage().done(), page.stage().total())}" max="100"></progress>
        <p>${DisplayFormat.number(page.stage().done())} of ${DisplayFormat.count(page.stage().total(), "record")} read.</p>
      @endif
      <p class="quiet">This page shows the records when the search has ended.</p>
    </section>
  @else
    <h1 id="found">The text is in ${DisplayFormat.count(page.count(), "record")}</h1>
    @for(Mentions.Gap gap : page.notSearched())
      <div class="callout warn"><p><strong>Not searched: ${gap.name()}.</strong> ${gap.detail()}</p></div>
    @endfor
    <p class="quiet">Backups and the sources themselves are not searched. The text was not stored, and this list is kept for half an hour at most.</p>
    @if(page.count() > 0)
      <form class="card" method="post" action="${page.address()}/erase">
        @template.part.csrf(frame)
        <ul class="rows">
          @for(Mentions.Mention one : page.records().items())
            <li class="pick">
              <input type="checkbox" name="key" value="${one.key().toString()}" aria-label="Erase ${one.id()}" checked="${!one.partOfWord()}">
              <div>
                @if(one.state() == null)
                  <strong>${one.id()}</strong>
                @else
                  <a href="${Link.record(one.source(), one.key())}">${one.id()}</a>
                @endif
                <p class="quiet">
                  Source ${one.source()}${one.state() == null ? "" : ", " + DisplayFormat.of(one.state())}.
                  Found in: ${String.join(", ", one.foundIn())}${one.partOfWord() ? ", only inside a longer word" : ""}.
                </p>
              </div>
            </li>
          @endfor
        </ul>
        @template.part.more(page.records().next())
        <div class="buttons">
          <button class="primary" name="do" value="ticked">Erase the ticked…</button>
          <button name="do" value="all">Erase all ${DisplayFormat.number(page.count())}…</button>
          <a href="${page.address()}/download">Download the list</a>
        </div>
      </form>
    @endif
    <p><a href="/erasures">Back to the erasures</a></p>
  @endif
`)
