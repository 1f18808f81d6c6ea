@import dev.staygone.app.console.Buttons
@import dev.staygone.app.console.PageLayout
@import dev.staygone.review.ReviewDetail
@import dev.staygone.review.ReviewKey
@param PageLayout frame
@param ReviewDetail detail
!{ReviewKey.Kind kind = detail.item().kind();}
<form class="choices" method="post" action="/review">
  @template.part.csrf(frame)
  <input type="hidden" name="key" value="${detail.keyAsShown()}">
  <div><button name="do" value="approve">${Buttons.verb(kind, true)}…</button><p class="quiet">${detail.ifApproved()}</p></div>
  @if(kind != ReviewKey.Kind.PAUSE)
    <div><button name="do" value="dismiss">${Buttons.verb(kind, false)}…</button><p class="quiet">${detail.ifDismissed()}</p></div>
  @endif
</form>
