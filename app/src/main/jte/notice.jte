@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.Notice
@param PageLayout frame
@param Notice page
@template.part.layout(frame = frame, title = page.title(), body = @`
  <section class="card narrow">
    <h1>${page.title()}</h1>
    @template.part.advice(page.advice())
    <p><a href="${page.next().path()}">${page.next().text()}</a></p>
  </section>
`)
