@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.demo.Tour
@param PageLayout frame
@param Tour.Page page
@template.part.layout(frame = frame, title = "Demo", body = @`
  <h1>Four ways in which an index goes wrong</h1>
  <p class="lead">A small wiki and a shop are mirrored into a search index, on this machine. The engine is the real one, and each figure is its answer.</p>
  <div class="columns">
    <section class="card">
      <h2>1. A deletion that polling never sees</h2>
      <p>The page “Parking permits” is out of date. Asking the wiki what changed cannot return a page that it no longer has.</p>
      @template.part.step(frame, page, Tour.Step.DELETE, "Delete it from the wiki")
      @template.part.step(frame, page, Tour.Step.POLL, "Poll for changes")
      @template.part.step(frame, page, Tour.Step.RECONCILE, "Reconcile")
      <p><a href="/search?q=parking">Search for it yourself</a></p>
    </section>
    <section class="card">
      <h2>2. A stale job writes it back</h2>
      <p>The shop deleted Seasonal and Gifts at generation 9. A late batch brings Garden at 12, Seasonal at 7, Gifts recreated on purpose at 10, and Outlet with no generation.</p>
      @template.part.step(frame, page, Tour.Step.REPLAY, "Replay the stale batch")
      <p><a href="/review?source=shop">Review what was held</a></p>
    </section>
    <section class="card">
      <h2>3. A listing is cut short</h2>
      <p>A clean-up that trusted the listing would now delete live pages. A space that was really archived looks the same at first.</p>
      @template.part.step(frame, page, Tour.Step.CUT, "Cut the listing, and reconcile")
      @template.part.step(frame, page, Tour.Step.REPAIR, "Repair it, and reconcile")
      @template.part.step(frame, page, Tour.Step.ARCHIVE, "Archive a space, and reconcile")
      <p><a href="/halt?source=wiki">Decide the halt</a></p>
    </section>
    <section class="card">
      <h2>4. Someone asks to be forgotten</h2>
      <p>A sick note is in the ledger and in the index. Erase it, and take the receipt. The wiki goes on listing it.</p>
      <form class="step" method="post" action="/erasures">
        @template.part.csrf(frame)
        <input type="hidden" name="source" value="wiki">
        <input type="hidden" name="id" value="${page.personal()}">
        <button id="erase">Erase the sick note…</button>
      </form>
      @template.part.step(frame, page, Tour.Step.RESYNC, "Reconcile, and search for it")
      <p><a href="/erasures">See the requests</a></p>
    </section>
  </div>
`)
