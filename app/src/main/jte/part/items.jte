@import dev.staygone.app.console.Buttons
@import dev.staygone.app.console.Link
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.review.ReviewItem
@import dev.staygone.review.ReviewKey
@import java.util.List
@param List<ReviewItem> items
<ul class="rows">
  @for(ReviewItem item : items)
    <li class="pick">
      @if(Buttons.inBulk(item.kind()))
        <input type="checkbox" name="key" value="${item.key().toString()}" aria-label="Select ${item.id()}">
      @else
        <span></span>
      @endif
      <div>
        <a href="${Link.item(item.key())}"><strong>${item.id() == null ? item.source() : item.id()}</strong></a>
        @template.part.badge(tone = item.kind() == ReviewKey.Kind.HALT ? StatusStyle.BAD : StatusStyle.WARN, text = DisplayFormat.of(item.kind()))
        <p>${item.summary()}</p>
        <p class="quiet">${item.source()} · ${DisplayFormat.spaced(item.reason())}${item.writer() == null ? "" : " · from " + item.writer()} · ${DisplayFormat.time(item.since())}</p>
      </div>
    </li>
  @endfor
</ul>
