@import dev.staygone.app.console.PageLayout
@import dev.staygone.app.console.Link
@import gg.jte.Content
@param PageLayout frame
@param String title
@param Content body
@param boolean waits = false
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  @if(waits)
    <meta http-equiv="refresh" content="3">
  @endif
  <title>${title} · Staygone</title>
  <link rel="stylesheet" href="/console.css">
  <link rel="icon" href="/icon.svg">
</head>
<body>
<a class="skip" href="#main">Skip to the content</a>
<header class="top">
  <a class="brand" href="/"><img src="/icon.svg" alt="" width="22" height="22"> Staygone</a>
  @if(frame.user() != null)
    <nav aria-label="Main">
      @for(Link link : frame.navigation())
        <a href="${link.path()}" aria-current="${link.path().equals(frame.section()) ? "page" : null}">${link.text()}</a>
      @endfor
    </nav>
    <form class="user" method="post" action="/sign-out">
      @template.part.csrf(frame)
      <span class="quiet">${frame.user()}</span> <button class="link">Sign out</button>
    </form>
  @endif
</header>
<main id="main">${body}</main>
</body>
</html>
