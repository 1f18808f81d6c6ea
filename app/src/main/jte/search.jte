@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.SearchScreen
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.spi.Advice
@param PageLayout frame
@param SearchScreen.Page page
@template.part.layout(frame = frame, title = "Search", body = @`
  <h1>Search</h1>
  <form class="card fields" action="/search" role="search">
    <label class="wide">Words <input type="search" name="q" value="${page.query()}" required autocomplete="off"></label>
    <label>As (empty: ${page.seesEverything() ? "unrestricted" : "only what everyone may read"}) <input name="as" value="${page.principals()}" placeholder="user:1042, group:hr"></label>
    <button class="primary">Search</button>
  </form>
  @for(Advice warning : page.warnings())
    @template.part.advice(warning)
  @endfor
  @if(page.query().isBlank())
    <p class="quiet">Type some words. Each hit is checked against the ledger, so nothing deleted is shown. Name principals to see what they may read.</p>
  @elseif(page.hits().isEmpty())
    <p class="card">No live record matches${page.principals().isEmpty() ? "" : " that they may read"}. To learn why a known record is missing, <a href="/records">find it by its ID</a>.</p>
  @else
    <section class="card">
      <ol class="rows">
        @for(SearchScreen.Found found : page.hits())
          <li>
            <a href="${found.address()}"><strong>${found.hit().title().isEmpty() ? found.hit().id() : DisplayFormat.excerpt(found.hit().title(), 200)}</strong></a>
            <p>${DisplayFormat.excerpt(found.hit().text(), 300)}</p>
            <p class="quiet">${found.hit().source()} · ${found.hit().id()}</p>
          </li>
        @endfor
      </ol>
      @template.part.more(page.more())
    </section>
  @endif
`)
