@import dev.staygone.app.cli.AuditPage
@import dev.staygone.app.cli.AuditSummary
@import dev.staygone.app.erasure.ReportPage
@import dev.staygone.spi.internal.EnumNames
@param AuditPage page
!{var report = page.audited().report();}
!{var detected = page.audited().detected();}
!{var steps = page.summary().nextSteps(page.fixing());}
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="${AuditPage.POLICY}">
  <title>Index audit: ${page.source()}</title>
  $unsafe{page.styleElement()}
</head>
<body>
<main>
  <h1>Index audit: <bdi>${page.source()}</bdi></h1>
  <p class="quiet">Made by Staygone on ${ReportPage.time(page.madeAt())}</p>
  <div class="verdict ${page.tone()}">
    <strong>${page.summary().verdict()}</strong>
    <p>The audit read ${AuditSummary.count(report.stored(), "record")}@if(report.totals() != null) in ${AuditSummary.count(report.totals().rows(), "row")}@endif from the index.</p>
  </div>

  <h2>Health@if(page.fixing()) before the fix@endif</h2>
  <svg viewBox="${page.viewBox()}" role="img" aria-label="The records by state. The table below has the same numbers.">
    @for(var square : page.squares())<rect class="${square.kind()}" x="${square.x()}" y="${square.y()}" width="8" height="8" rx="1"/>@endfor
  </svg>
  <p class="quiet">Each square is @if(page.recordsPerSquare() == 1)one record@else up to ${ReportPage.number(page.recordsPerSquare())} records@endif.</p>
  <table>
    <thead><tr><th class="kind">State</th><th>Meaning</th><th class="figure">Records</th><th class="figure">Rows</th></tr></thead>
    <tbody>
    @for(var part : page.legend())
      <tr>
        <th class="kind"><svg class="swatch" viewBox="0 0 10 10" aria-hidden="true"><rect class="${part.name()}" x="1" y="1" width="8" height="8" rx="1"/></svg>${part.name()}</th>
        <td>${part.meaning()}</td>
        <td class="figure">${ReportPage.number(part.records())}</td>
        <td class="figure">${part.rows() == null ? "" : ReportPage.number(part.rows())}</td>
      </tr>
    @endfor
    </tbody>
  </table>

  @if(!report.problems().isEmpty())
    <h2>Warnings</h2>
    <ul>
      @for(var problem : report.problems())
        <li>${problem.cause()} <span class="quiet">${problem.nextStep()}</span></li>
      @endfor
    </ul>
  @endif

  @if(!steps.isEmpty())
    <h2>What to do next</h2>
    <ol>
      @for(var step : steps)
        <li>${step.text()}@if(!step.command().isEmpty())<pre>${step.command()}</pre>@endif</li>
      @endfor
    </ol>
  @endif

  @if(detected != null)
    <h2>What was detected</h2>
    <dl>
      <dt>Store</dt><dd>${detected.description()}, at <code>${detected.store()}</code></dd>
      <dt>Collection</dt><dd><bdi>${detected.collection()}</bdi></dd>
      <dt>IDs</dt><dd>${detected.describeIds()}</dd>
      <dt>Matched</dt><dd>${ReportPage.number(detected.matched())} of ${ReportPage.number(detected.sampled())} sampled IDs are in the source</dd>
    </dl>
  @endif

  <h2>Findings</h2>
  @if(page.hasFindings())
    <table>
      <thead><tr><th class="kind">Kind</th><th>Record</th><th class="figure">Rows</th></tr></thead>
      <tbody>
      @for(var finding : page.findings())<tr><td>${EnumNames.of(finding.kind())}</td><td><bdi>${finding.id()}</bdi></td><td class="figure">${finding.rows() == 0 ? "" : ReportPage.number(finding.rows())}</td></tr>
      @endfor
      </tbody>
    </table>
  @else
    <p>None.</p>
  @endif
</main>
</body>
</html>
