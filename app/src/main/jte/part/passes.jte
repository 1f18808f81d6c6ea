@import dev.staygone.app.console.Plot
@import dev.staygone.app.console.StatusStyle
@import dev.staygone.app.console.DisplayFormat
@import dev.staygone.window.PassHistory
@param Plot plot
@param int most
<table>
  <thead><tr><th>Pass ended</th><th class="figure">Listed</th><th class="figure">Candidates</th><th class="figure">Cap</th></tr></thead>
  <tbody>
  @for(int i = plot.passes().size() - 1; i >= Math.max(0, plot.passes().size() - most); i--)
    !{PassHistory.Ended pass = plot.passes().get(i);}
    <tr>
      <td>@template.part.badge(StatusStyle.of(pass.ending()), DisplayFormat.of(pass.ending())) <div class="quiet">${DisplayFormat.time(pass.at())}</div></td>
      <td class="figure">${DisplayFormat.number(pass.listed())}</td>
      <td class="figure">${DisplayFormat.number(pass.candidates())}</td>
      <td class="figure">${DisplayFormat.number(pass.cap())}</td>
    </tr>
  @endfor
  </tbody>
</table>
