package dev.staygone.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.staygone.app.Home;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * Headless Chromium. With {@code -Dscreenshots=FOLDER} it keeps a picture of each screen that it
 * checks.
 */
final class Browser implements AutoCloseable {
  private static final int PHONE = 375;
  private static final int DESKTOP = 1200;

  private final ChromeDriver driver;

  Browser() {
    // With both paths given, Selenium neither downloads anything nor reports its use.
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-dev-shm-usage",
                "--hide-scrollbars",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
            options);
    driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(60));
    resize(PHONE, 800);
  }

  private static File onPath(String program) {
    String why = program + " is not on the PATH. Install it with .ci/chromium.";
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElseGet(() -> "true".equals(System.getenv("CI")) ? fail(why) : abort(why));
  }

  void open(String url) {
    driver.get(url);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /**
   * Presses Enter on the link or button that begins with this text, and waits for the next page.
   */
  void press(String text) throws Exception {
    WebElement control =
        driver.findElement(
            By.xpath(
                "(//main//a|//button|//nav/a)[starts-with(normalize-space(), '" + text + "')]"));
    script("document.documentElement.dataset.left = 'yes'");
    control.sendKeys("\n");
    Home.eventually(
        () ->
            script(
                    "return document.readyState == 'complete' && !document.documentElement.dataset.left")
                .equals(true));
  }

  /** Confirms, and returns the outcome once there is one. */
  String confirm() throws Exception {
    press(find("#confirm").getText());
    find("#outcome");
    return text();
  }

  String text() {
    return find("main").getText();
  }

  Object script(String code) {
    return driver.executeScript(code);
  }

  /** Checks that the screen fits a phone and a desktop. */
  void check(String name) throws IOException {
    String folder = System.getProperty("screenshots");
    for (int width : List.of(DESKTOP, PHONE)) {
      resize(width, 600);
      assertThat((Long) script("return document.documentElement.scrollWidth"))
          .as("width of " + name)
          .isLessThanOrEqualTo(width);
      if (folder != null) {
        resize(width, ((Long) script("return document.documentElement.scrollHeight")).intValue());
        for (String scheme : List.of("dark", "light")) {
          driver.executeCdpCommand(
              "Emulation.setEmulatedMedia",
              Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
          Files.write(
              Path.of(folder, name + "-" + width + "-" + scheme + ".png"),
              driver.getScreenshotAs(OutputType.BYTES));
        }
      }
    }
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  @Override
  public void close() {
    driver.quit();
  }
}
