package dev.larder.examples.basics;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A private in-memory H2 database of products, which counts the queries that reach it. */
final class Shop implements AutoCloseable {
    static final int INITIAL_PRICE = 1000;
    static final int INITIAL_STOCK = 100;

    private final Connection connection;
    private long queries;

    /** Opens a database with one product for each of the ids, which must be distinct. */
    Shop(IntStream ids) {
        try {
            connection = DriverManager.getConnection("jdbc:h2:mem:");
        } catch (SQLException e) {
            throw failure(e);
        }
        update("create table product(id int primary key, name varchar(40), price int, stock int)");
        ids.forEach(id -> save(new Product(id, "Product " + id, INITIAL_PRICE, INITIAL_STOCK)));
    }

    @Nullable
    Product find(int id) {
        List<Product> rows = select("select * from product where id = ?", id);
        return rows.isEmpty() ? null : rows.get(0);
    }

    void save(Product product) {
        update(
                "merge into product values (?, ?, ?, ?)",
                product.id(),
                product.name(),
                product.priceInCents(),
                product.stock());
    }

    synchronized List<Product> select(String sql, @Nullable Object... parameters) {
        queries++;
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            List<Product> products = new ArrayList<>();
            while (rows.next()) {
                products.add(new Product(
                        rows.getInt("id"), rows.getString("name"), rows.getInt("price"), rows.getInt("stock")));
            }
            return products;
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    synchronized void update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, parameters).executeUpdate();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    synchronized long queries() {
        return queries;
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private static IllegalStateException failure(SQLException cause) {
        return new IllegalStateException("The shop's database failed", cause);
    }
}
