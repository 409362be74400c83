import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** Records a loan, if the catalogue says that a copy is left. It serves one request at a time. */
public class Loans {
  public static void main(String[] args) throws IOException {
    var host = System.getenv().getOrDefault("LISTEN_HOST", "127.0.0.1");
    var server = HttpServer.create(new InetSocketAddress(host, 8080), 0);
    server.createContext("/loans", Loans::serve);
    server.start();
  }

  static void serve(HttpExchange exchange) throws IOException {
    var query = new HashMap<String, String>();
    for (var pair : exchange.getRequestURI().getRawQuery().split("&")) {
      var parts = pair.split("=", 2);
      query.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
    }
    try {
      if (record(query, copiesOf(query.get("isbn")))) answer(exchange, 201, "{}");
      else answer(exchange, 409, "{\"problem\":\"Every copy is on loan.\"}");
    } catch (SQLException | IOException error) {
      System.err.println(error);
      answer(exchange, 503, "{\"problem\":\"Loans are unavailable.\"}");
    }
  }

  static int copiesOf(String isbn) throws IOException {
    try (var reply = new URL("http://catalogue:8080/books/" + URLEncoder.encode(isbn, UTF_8)).openStream()) {
      return Integer.parseInt(new String(reply.readAllBytes(), UTF_8).replaceAll("(?s).*\"copies\":\\s*(\\d+).*", "$1"));
    }
  }

  static boolean record(Map<String, String> loan, int copies) throws SQLException {
    var sql = "insert into loans select ?, ?, ? where (select count(*) from loans where isbn = ?) < ?";
    var url = "jdbc:postgresql://db:5432/library?socketTimeout=2";
    try (var db = DriverManager.getConnection(url, System.getenv("DB_USER"), System.getenv("DB_PASSWORD"));
        var insert = db.prepareStatement(sql)) {
      insert.setString(1, loan.get("isbn"));
      insert.setString(2, loan.get("member"));
      insert.setInt(3, Integer.parseInt(loan.get("days")));
      insert.setString(4, loan.get("isbn"));
      insert.setInt(5, copies);
      return insert.executeUpdate() == 1;
    }
  }

  static void answer(HttpExchange exchange, int status, String json) throws IOException {
    var body = json.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(status, body.length);
    try (var out = exchange.getResponseBody()) {
      out.write(body);
    }
  }
}
