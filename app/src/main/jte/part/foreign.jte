@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.audit.tables.ForeignAuditLog
@import dev.staygone.window.ForeignStatus
@param String name
@param ForeignStatus store
!{ForeignStatus.Adoption adoption = store.adoption();}
<section class="card">
  <header>
    <h3>${name} <span class="quiet">${adoption == null ? "only audited" : "adopted for " + adoption.source()}</span></h3>
    @if(adoption != null)
      @if(adoption.leftConfig())
        @template.part.badge(StatusStyle.WARN, "no longer adopted")
      @elseif(adoption.halted())
        @template.part.badge(StatusStyle.BAD, "halted")
      @elseif(adoption.provenAsOf() == null)
        @template.part.badge(StatusStyle.WARN, "not proven")
      @elseif(adoption.advice() != null)
        @template.part.badge(StatusStyle.WARN, "behind")
      @endif
      @if(adoption.provenAsOf() != null)
        @template.part.badge(StatusStyle.PLAIN, "proven as of " + DisplayFormat.time(adoption.provenAsOf()))
      @endif
    @endif
  </header>
  @if(adoption != null && adoption.advice() != null)
    @template.part.advice(adoption.advice())
  @endif
  @for(var audits : store.audits().entrySet())
    !{var list = audits.getValue();}
    !{long top = list.stream().mapToLong(one -> one.ghosts() + one.stale()).max().orElse(0);}
    !{ForeignAuditLog.Entry latest = list.get(list.size() - 1);}
    <div class="columns">
      <div>
        <h4>Latest audit against ${audits.getKey()}</h4>
        <dl class="facts">
          <dt>Began</dt><dd>${DisplayFormat.time(latest.at())} <span class="quiet">${DisplayFormat.of(latest.ending())}</span></dd>
          <dt>Records</dt><dd>${DisplayFormat.number(latest.records())} in the store, ${DisplayFormat.number(latest.missing())} missing</dd>
          <dt>Ghosts</dt><dd>${DisplayFormat.number(latest.ghosts())}</dd>
          <dt>Stale</dt><dd>${latest.comparedText() ? DisplayFormat.number(latest.stale()) + ", and " + DisplayFormat.number(latest.unsure()) + " not compared" : "unknown, since the sink reads no text"}</dd>
          <dt>Removed</dt><dd>${DisplayFormat.number(latest.removed())}</dd>
        </dl>
      </div>
      <div>
        <h4>Trend</h4>
        <figure class="plot">
          <div class="axis quiet"><span>${DisplayFormat.number(top)}</span><span>0</span></div>
          <svg viewBox="0 0 30 100" preserveAspectRatio="none" role="img" aria-label="Ghosts and stale records in each audit. The table below has the figures.">
            @for(int i = 0; i < list.size(); i++)
              !{long wrong = list.get(i).ghosts() + list.get(i).stale();}
              !{long height = Math.max(2, DisplayFormat.percent(wrong, top));}
              <rect class="${wrong > list.get(i).removed() ? "bad" : wrong > 0 || list.get(i).ending() != ForeignAuditLog.Ending.COMPLETE ? "warn" : "good"}" x="${30 - list.size() + i}" width="0.7" y="${100 - height}" height="${height}"></rect>
            @endfor
          </svg>
          <figcaption class="quiet">Ghosts and stale records in each audit since ${DisplayFormat.time(list.get(0).at())}. A red bar means that some were left in the store.</figcaption>
        </figure>
      </div>
    </div>
    <details><summary>The audits as a table</summary>
      <table>
        <thead><tr><th>Audit</th><th class="figure">Ghosts</th><th class="figure">Stale</th><th class="figure">Removed</th><th class="figure">Missing</th><th class="figure">Not compared</th></tr></thead>
        <tbody>
        @for(int i = list.size() - 1; i >= 0; i--)
          !{ForeignAuditLog.Entry audit = list.get(i);}
          <tr>
            <td>${DisplayFormat.of(audit.ending())} <div class="quiet">${DisplayFormat.time(audit.at())}</div></td>
            @for(long figure : new long[] {audit.ghosts(), audit.stale(), audit.removed(), audit.missing(), audit.unsure()})
              <td class="figure">${DisplayFormat.number(figure)}</td>
            @endfor
          </tr>
        @endfor
        </tbody>
      </table>
    </details>
  @endfor
</section>
