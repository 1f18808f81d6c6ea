package dev.staygone.shop;

import dev.staygone.api.SourceWriter;
import dev.staygone.shop.Categories.Category;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A slow job writes back a category that was deleted while it worked. */
public final class Main {
  private Main() {}

  /** Takes a folder, in which it makes the shop's database and the hash key. */
  public static void main(String[] args) throws SQLException {
    run(Path.of(args[0]), System.out);
  }

  static void run(Path folder, PrintStream out) throws SQLException {
    String url = "jdbc:sqlite:" + folder.resolve("shop.db");
    Path key = folder.resolve("hash.key");
    SourceWriter job = SourceWriter.open(url, key, "catalog", "nightly-job");
    SourceWriter admin = SourceWriter.open(url, key, "catalog", "admin").trustedToRecreate();

    try (Connection connection = DriverManager.getConnection(url)) {
      Categories categories = new Categories(connection);
      out.println(
          "admin adds Seasonal at 7:        "
              + categories.save(admin, new Category("seasonal", "Seasonal", 7), false));

      Category read = categories.all().get(0);
      out.println("the job reads it");
      out.println("admin deletes it at 9:           " + categories.delete(admin, "seasonal", 9));
      out.println("the job writes back its picture: " + categories.save(job, read, false));
      out.println("the table holds " + categories.all());

      Category fresh = new Category("seasonal", "Seasonal offers", 10);
      out.println("the job recreates it at 10:      " + categories.save(job, fresh, true));
      out.println("admin recreates it at 10:        " + categories.save(admin, fresh, true));
      out.println("the table holds " + categories.all());
    }
  }
}
