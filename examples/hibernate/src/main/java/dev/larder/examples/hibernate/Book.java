package dev.larder.examples.hibernate;

import jakarta.persistence.Cacheable;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.Cache;
import org.hibernate.annotations.CacheConcurrencyStrategy;
import org.hibernate.annotations.NaturalId;
import org.hibernate.annotations.NaturalIdCache;

@Entity
@Cacheable
@Cache(usage = CacheConcurrencyStrategy.READ_WRITE)
@NaturalIdCache
public class Book {
    @Id
    private long id;

    @NaturalId
    private String shelfMark = "";

    private String title = "";

    protected Book() {}

    Book(long id, String shelfMark, String title) {
        this.id = id;
        this.shelfMark = shelfMark;
        this.title = title;
    }

    public String getShelfMark() {
        return shelfMark;
    }

    public String getTitle() {
        return title;
    }

    public void setTitle(String title) {
        this.title = title;
    }
}
