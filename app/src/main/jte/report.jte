@import dev.staygone.app.erasure.ReportPage
@import dev.staygone.erase.Receipt
@import dev.staygone.ledger.ErasureLog
@param ReportPage page
!{Receipt receipt = page.receipt();}
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="${ReportPage.POLICY}">
  <title>Erasure report ${receipt.request()}</title>
  $unsafe{page.styleElement()}
</head>
<body>
<main>
  <h1>Erasure report</h1>
  <p class="quiet">Request ${receipt.request()}, as it stood on ${ReportPage.time(page.madeAt())}</p>
  <div class="verdict ${page.isPlain() ? "good" : "warn"}">
    <strong>${page.verdict()}</strong>
    <p>${page.summary()}</p>
    <p>Staygone erases its own copies. Not covered: ${receipt.notCovered()}</p>
  </div>

  <dl>
    <dt>Asked for</dt><dd>${page.asked()}</dd>
    <dt>Reference</dt><dd><bdi>${receipt.reference() == null ? "None given" : receipt.reference()}</bdi></dd>
    <dt>Entered</dt><dd>${ReportPage.time(receipt.requestedAt())}, by <bdi>${receipt.requestedBy()}</bdi></dd>
    <dt>Deadline</dt><dd>${page.deadline()}</dd>
    <dt>Completed</dt><dd>${receipt.completedAt() == null ? "Not yet" : ReportPage.time(receipt.completedAt())}</dd>
  </dl>
  <p class="quiet">This page names neither the person nor the records. The reference ties it to your own file.</p>

  @if(!receipt.exceptions().isEmpty())
    <h2>Exceptions: where the data may still be</h2>
    <table>
      <thead><tr><th class="name">Where</th><th>Why</th><th class="state">Ends by</th></tr></thead>
      <tbody>
      @for(Receipt.Shortfall one : receipt.exceptions())
        <tr>
          <th scope="row"><bdi>${one.name()}</bdi></th>
          <td>${ReportPage.explain(one)}</td>
          <td>${one.until() == null ? "No end date" : ReportPage.time(one.until())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  @endif

  <h2>Sources: whose copied records were searched</h2>
  <table>
    <thead><tr><th class="name">Source</th><th>Searched</th><th class="figure">Records found</th><th class="figure">IDs barred</th></tr></thead>
    <tbody>
    @for(Receipt.Source source : receipt.sources())
      <tr>
        <th scope="row"><bdi>${source.source()}</bdi></th><td>${page.extent(source)}</td>
        <td class="figure">${ReportPage.number(source.held())}</td><td class="figure">${ReportPage.number(source.records())}</td>
      </tr>
    @endfor
    @for(String source : page.skipped())
      <tr><th scope="row"><bdi>${source}</bdi></th><td><strong>No:</strong> see the exceptions</td><td class="figure">unknown</td><td class="figure">0</td></tr>
    @endfor
    </tbody>
  </table>

  <h2>Copies: how each was checked</h2>
  @if(receipt.copies().isEmpty())
    <p>No copy has had its turn yet.</p>
  @else
    <table>
      <thead><tr><th class="name">Copy</th><th class="state">Result</th><th>Beyond that check</th></tr></thead>
      <tbody>
      @for(ErasureLog.Reading copy : receipt.copies())
        <tr>
          <th scope="row"><bdi>${copy.copy()}</bdi></th>
          <td>${ReportPage.label(copy)}</td>
          <td class="quiet">
            ${ReportPage.wasRead(copy) ? copy.notVerified() : "See the exceptions."}
          </td>
        </tr>
      @endfor
      </tbody>
    </table>
    <p class="quiet">
      The ledger is Staygone's own database, and a sink is an index or table that it writes to.
      By its bytes: the files were read, or written anew without the records.
      By a query: the store gave none of the records when asked, and its files may still hold them.
      The receipt has each check in full.
    </p>
  @endif

  <section class="together">
    <h2>How to verify this</h2>
    <p>
      This page is not signed. It is drawn from the signed receipt <code>${receipt.request()}.json</code>, so file the two together.
      With the public key from <code>staygone receipt key</code>, anyone can check that the receipt is unchanged:
    </p>
    <pre>staygone receipt verify ${receipt.request()}.json --public-key staygone.pem</pre>
    <p class="quiet">
      The signature is Ed25519. The key's SHA-256 fingerprint, as
      <code>openssl pkey -pubin -in staygone.pem -outform DER | sha256sum</code> gives it, is <code>${page.keyFingerprint()}</code>.
    </p>
  </section>
</main>
</body>
</html>
