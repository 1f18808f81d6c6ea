@import dev.staygone.app.console.Buttons
@import dev.staygone.app.console.Link
@import dev.staygone.app.console.Tone
@import dev.staygone.app.console.Words
@import dev.staygone.review.Item
@import dev.staygone.review.ReviewKey
@import java.util.List
@param List<Item> items
<ul class="rows">
  @for(Item item : items)
    <li class="pick">
      @if(Buttons.inBulk(item.kind()))
        <input type="checkbox" name="key" value="${item.key().toString()}" aria-label="Select ${item.id()}">
      @else
        <span></span>
      @endif
      <div>
        <a href="${Link.item(item.key())}"><strong>${item.id() == null ? item.source() : item.id()}</strong></a>
        @template.part.badge(tone = item.kind() == ReviewKey.Kind.HALT ? Tone.BAD : Tone.WARN, text = Words.of(item.kind()))
        <p>${item.summary()}</p>
        <p class="quiet">${item.source()} · ${Words.spaced(item.reason())}${item.writer() == null ? "" : " · from " + item.writer()} · ${Words.time(item.since())}</p>
      </div>
    </li>
  @endfor
</ul>
