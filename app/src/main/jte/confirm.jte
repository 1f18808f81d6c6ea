@import dev.staygone.app.console.Confirmations
@import dev.staygone.app.console.PageLayout
@param PageLayout frame
@param Confirmations.Question page
@template.part.layout(frame = frame, title = "Confirm", body = @`
  <form class="card narrow" method="post" action="/decisions">
    <h1>${page.decision().question()}</h1>
    <ul class="effects">
      @for(String effect : page.decision().effects())
        <li>${effect}</li>
      @endfor
    </ul>
    @template.part.csrf(frame)
    <input type="hidden" name="ticket" value="${page.ticket()}">
    <label>Reason, if any <input name="why" maxlength="500" autocomplete="off"></label>
    <p class="quiet">It is recorded under the name ${frame.user()} and kept for good, so name no person or record.</p>
    <div class="buttons">
      <button id="confirm" class="${page.decision().destructive() ? "danger" : "primary"}">${page.decision().button()}</button>
      <a href="${page.decision().back()}">Cancel</a>
    </div>
  </form>
`)
