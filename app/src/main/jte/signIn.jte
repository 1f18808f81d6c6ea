@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.SignIn
@param PageLayout frame
@param SignIn.Form page
@template.part.layout(frame = frame, title = "Sign in", body = @`
  <form class="card narrow" method="post" action="/sign-in">
    <h1>Sign in</h1>
    @if(page.refusal() != null)
      <p class="callout warn" role="alert">${page.refusal()}</p>
    @endif
    <input type="hidden" name="csrf" value="${page.csrf()}">
    <input type="hidden" name="next" value="${page.next()}">
    <label>Token <input type="password" name="token" autocomplete="current-password" required autofocus></label>
    <p class="quiet">The secret of one of the <code>tokens</code> in the config. Decisions are recorded under its name.</p>
    <button class="primary">Sign in</button>
  </form>
`)
