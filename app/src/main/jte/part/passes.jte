@import dev.staygone.app.console.Plot
@import dev.staygone.app.console.Tone
@import dev.staygone.app.console.Words
@import dev.staygone.window.Passes
@param Plot plot
@param int most
<table>
  <thead><tr><th>Pass ended</th><th class="figure">Listed</th><th class="figure">Candidates</th><th class="figure">Cap</th></tr></thead>
  <tbody>
  @for(int i = plot.passes().size() - 1; i >= Math.max(0, plot.passes().size() - most); i--)
    !{Passes.Ended pass = plot.passes().get(i);}
    <tr>
      <td>@template.part.badge(Tone.of(pass.ending()), Words.of(pass.ending())) <div class="quiet">${Words.time(pass.at())}</div></td>
      <td class="figure">${Words.number(pass.listed())}</td>
      <td class="figure">${Words.number(pass.candidates())}</td>
      <td class="figure">${Words.number(pass.cap())}</td>
    </tr>
  @endfor
  </tbody>
</table>
