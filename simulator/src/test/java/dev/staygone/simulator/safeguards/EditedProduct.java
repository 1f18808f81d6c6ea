package dev.staygone.simulator.safeguards;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.staygone.simulator.Seeds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import javax.tools.ToolProvider;

/** A second copy of the product and the simulator, in which one class lacks a safeguard. */
final class EditedProduct extends ClassLoader {
  private final Path edited;

  private EditedProduct(Path edited) {
    super(EditedProduct.class.getClassLoader());
    this.edited = edited;
  }

  static EditedProduct without(Safeguard safeguard, Path folder) throws IOException {
    Path source =
        Files.writeString(folder.resolve(safeguard.file().getFileName()), safeguard.editedSource());
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-proc:none",
                "-implicit:none",
                "-encoding",
                "UTF-8",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                folder.toString(),
                source.toString());
    if (status != 0) {
      throw new IllegalStateException(
          "Without '"
              + safeguard.name()
              + "' the code does not compile:\n"
              + errors.toString(UTF_8));
    }
    return new EditedProduct(folder);
  }

  /** Returns how a seed failed in this copy, if it did. */
  Optional<Throwable> run(Seeds seeds, long seed) throws ReflectiveOperationException {
    Consumer<String> noTrace = line -> {};
    try {
      loadClass(seeds.player.getName())
          .getMethod("run", long.class, Consumer.class)
          .invoke(null, seed, noTrace);
      return Optional.empty();
    } catch (InvocationTargetException e) {
      return Optional.of(e.getCause());
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("dev.staygone.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? define(name) : loaded;
    }
  }

  private Class<?> define(String name) throws ClassNotFoundException {
    String file = name.replace('.', '/') + ".class";
    Path own = edited.resolve(file);
    try (InputStream in =
        Files.exists(own) ? Files.newInputStream(own) : getParent().getResourceAsStream(file)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
