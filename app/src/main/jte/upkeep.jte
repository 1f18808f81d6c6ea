@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.app.console.MaintenanceScreen
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.audit.tables.AuditLog
@param PageLayout frame
@param MaintenanceScreen.Page page
@template.part.layout(frame = frame, title = "Dead letters and audits", body = @`
  <h1>Dead letters and audits</h1>
  <h2>Dead letters</h2>
  @if(page.letters().items().isEmpty())
    <p class="card">There are none, so there is nothing to do. A record that cannot be processed would appear here with its cause.</p>
  @else
    <form class="card" method="post" action="/review">
      @template.part.csrf(frame)
      <input type="hidden" name="kind" value="dead_letter">
      @template.part.items(page.letters().items())
      @template.part.more(page.letters().next())
      <div class="buttons ruled">
        <button name="do" value="approve">Retry ticked…</button>
        <button name="do" value="dismiss">Discard ticked…</button>
        <button name="do" value="approve-all">Retry all…</button>
      </div>
    </form>
  @endif
  <h2>Audits</h2>
  <ul class="rows card">
    @if(page.audits().isEmpty())
      <li>There is no sink to audit. Add one under <code>sinks</code>.</li>
    @endif
    @for(MaintenanceScreen.Pair pair : page.audits())
      !{AuditLog.Entry audit = pair.latest();}
      <li class="split">
        <div>
          <strong>${pair.source()} in sink ${pair.sink()}</strong>
          @if(audit == null)
            <p class="quiet">${pair.managed() ? "Not audited yet. The service does so on a schedule." : "Someone else's store. Audit it to find its ghosts."}</p>
          @else
            !{boolean clean = audit.ghosts() + audit.missing() + audit.outdated() == 0;}
            @template.part.badge(clean || audit.repaired() ? StatusStyle.GOOD : StatusStyle.WARN, clean ? "clean" : audit.repaired() ? "repaired" : "faults")
            <p class="quiet">${DisplayFormat.count(audit.ghosts(), "ghost")}, ${DisplayFormat.number(audit.missing())} missing, ${DisplayFormat.number(audit.outdated())} outdated, at ${DisplayFormat.time(audit.at())}</p>
          @endif
        </div>
        <form class="buttons" method="post" action="/audits">
          @template.part.csrf(frame)
          <input type="hidden" name="source" value="${pair.source()}">
          <input type="hidden" name="sink" value="${pair.sink()}">
          <button name="do" value="audit">Audit…</button>
          <button name="do" value="fix">Audit and fix…</button>
        </form>
      </li>
    @endfor
  </ul>
`)
