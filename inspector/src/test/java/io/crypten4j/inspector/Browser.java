package io.crypten4j.inspector;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementClickInterceptedException;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.support.ui.Select;
import org.openqa.selenium.support.ui.WebDriverWait;

/**
 * Headless Chromium. Elements are named by CSS selectors, and each action waits for its element.
 */
final class Browser implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private @Nullable ChromeDriver started;

  /** Starts it unless it runs. Skips the calling test if Chromium or its driver is missing. */
  void start() {
    if (started != null) {
      return;
    }
    Optional<File> chromium = onPath("chromium");
    Optional<File> chromedriver = onPath("chromedriver");
    assumeTrue(
        chromium.isPresent() && chromedriver.isPresent(),
        "needs chromium and chromedriver on the PATH");
    ChromeOptions options = new ChromeOptions().setBinary(chromium.orElseThrow());
    options.addArguments(
        "--headless=new",
        "--window-size=1440,1000",
        "--disable-gpu",
        "--disable-dev-shm-usage",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (new UnixSystem().getUid() == 0) {
      // Chromium refuses to start as root with its sandbox on.
      options.addArguments("--no-sandbox");
    }
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver.orElseThrow())
            .withTimeout(PATIENCE)
            .build();
    started = new ChromeDriver(service, options);
  }

  private ChromeDriver driver() {
    return Objects.requireNonNull(started);
  }

  private static Optional<File> onPath(String program) {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .map(Path::toFile)
        .findFirst();
  }

  /** Opens a page, and forgets the errors of earlier ones. */
  void open(URI page) {
    driver().get("about:blank");
    errors();
    driver().get(page.toString());
  }

  /** Returns the console's errors since the last call: uncaught ones, and whatever was blocked. */
  List<String> errors() {
    return driver().manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Returns the address of everything that the page has loaded. */
  List<String> requests() {
    return strings("return performance.getEntriesByType('resource').map(entry => entry.name)");
  }

  void run(String script) {
    driver().executeScript(script);
  }

  /** Returns the text of each matching element that is not hidden, all read at one moment. */
  List<String> texts(String selector) {
    return strings(
        "return [...document.querySelectorAll(arguments[0])].filter(e => !e.closest('[hidden]')).map(e => e.textContent)",
        selector);
  }

  int count(String selector) {
    return strings(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.tagName)", selector)
        .size();
  }

  List<Double> numbers(String script) {
    return strings(script).stream().map(Double::valueOf).toList();
  }

  private List<String> strings(String script, Object... arguments) {
    List<?> result = (List<?>) Objects.requireNonNull(driver().executeScript(script, arguments));
    return result.stream().map(String::valueOf).toList();
  }

  void awaitText(String selector, String part) {
    await(
        "'" + part + "' in " + selector,
        () -> texts(selector).stream().anyMatch(text -> text.contains(part)));
  }

  void awaitTexts(String selector, String... all) {
    await(List.of(all) + " in " + selector, () -> texts(selector).equals(List.of(all)));
  }

  void awaitValues(String selector, String... all) {
    await(
        List.of(all) + " as the values of " + selector,
        () ->
            strings(
                    "return [...document.querySelectorAll(arguments[0])].map(e => e.value)",
                    selector)
                .equals(List.of(all)));
  }

  /**
   * Waits until all of an element lies within the window, and within each box that could clip it.
   */
  void awaitInSight(String selector) {
    String script =
        """
        const element = document.querySelector(arguments[0]);
        if (!element) return false;
        const own = element.getBoundingClientRect();
        const frames = [new DOMRect(0, 0, innerWidth, innerHeight)];
        for (let box = element.parentElement; box; box = box.parentElement) {
          if (getComputedStyle(box).overflow !== "visible") frames.push(box.getBoundingClientRect());
        }
        return own.width > 0 && frames.every((frame) => own.left >= frame.left - 1 && own.right <= frame.right + 1
            && own.top >= frame.top - 1 && own.bottom <= frame.bottom + 1);
        """;
    await(
        selector + " in sight",
        () -> Boolean.TRUE.equals(driver().executeScript(script, selector)));
  }

  /** Waits until no matching element holds anything wider than itself. */
  void awaitNoneCutOff(String selector) {
    String script =
        "return [...document.querySelectorAll(arguments[0])].filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.className)";
    await(
        "nothing cut off; at first these were: " + strings(script, selector),
        () -> strings(script, selector).isEmpty());
  }

  /** Sets the size of the page, without the window's own bars. */
  void resize(int width, int height) {
    driver()
        .executeCdpCommand(
            "Emulation.setDeviceMetricsOverride",
            Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void choose(String selector, String value) {
    new Select(driver().findElement(By.cssSelector(selector))).selectByValue(value);
  }

  void awaitCount(String selector, int count) {
    await(count + " of " + selector, () -> count(selector) == count);
  }

  /** A redraw can move the element from under the pointer, so a click counts once it is seen. */
  void click(String selector) {
    driver()
        .executeScript(
            "const selector = arguments[0]; window.clicked = false; window.noteClick && removeEventListener('click', noteClick, true);"
                + " addEventListener('click', window.noteClick = e => clicked ||= !!e.target.closest(selector), true)",
            selector);
    await(
        "a click on " + selector,
        () -> {
          WebElement element = driver().findElement(By.cssSelector(selector));
          if ("true".equals(element.getDomAttribute("aria-disabled"))) {
            return false;
          }
          element.click();
          return Boolean.TRUE.equals(driver().executeScript("return clicked"));
        });
  }

  /** Replaces what a field holds. */
  void type(String selector, CharSequence... keys) {
    await(
        "the field " + selector,
        () -> {
          driver().findElement(By.cssSelector(selector)).clear();
          return true;
        });
    press(selector, keys);
  }

  void press(String selector, CharSequence... keys) {
    driver().findElement(By.cssSelector(selector)).sendKeys(keys);
  }

  private void await(String what, BooleanSupplier condition) {
    new WebDriverWait(driver(), PATIENCE, Duration.ofMillis(100))
        .ignoreAll(
            List.of(
                StaleElementReferenceException.class,
                ElementNotInteractableException.class,
                ElementClickInterceptedException.class))
        .withMessage(
            () ->
                what
                    + "; the page says "
                    + texts("#status-line, #problem, #headline, #details")
                    + errors())
        .until(ignored -> condition.getAsBoolean());
  }

  @Override
  public void close() {
    if (started != null) {
      started.quit();
    }
  }
}
