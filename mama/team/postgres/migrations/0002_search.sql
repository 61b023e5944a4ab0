-- Under row-level security the planner may not use a full-text index. So these functions run as
-- the owner, and each keeps to the caller's projects itself.

CREATE FUNCTION mama.find_model(given text) RETURNS int
LANGUAGE sql STABLE SET search_path FROM CURRENT
RETURN (
    SELECT min(id) FROM mama.models
    WHERE CASE WHEN vector_dims(probe) = vector_dims(given::vector)
        THEN probe <-> given::vector < 0.002 END
);

-- Each model has an index of its own, so vectors of two models are never compared.
CREATE FUNCTION mama.add_model(label text, given text) RETURNS int
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
DECLARE
    chosen int := mama.find_model(given);
BEGIN
    IF chosen IS NOT NULL THEN
        RETURN chosen;
    ELSIF mama.projects_for('writer') = '{}' THEN
        RAISE insufficient_privilege USING MESSAGE = 'only a writer may add a model';
    END IF;
    LOCK mama.models IN EXCLUSIVE MODE;
    chosen := mama.find_model(given);
    IF chosen IS NULL THEN
        IF (SELECT count(*) FROM mama.models) >= 16 THEN
            RAISE 'it has 16 models already; its owner can delete unused ones from mama.models';
        END IF;
        INSERT INTO mama.models (name, probe) VALUES (left(label, 200), given::vector)
        RETURNING id INTO chosen;
        -- Many teams decide alike. Built with less care, the graph has few ways between subjects.
        EXECUTE format(
            'CREATE INDEX vectors_of_model_%1$s ON mama.vectors
            USING hnsw ((embedding::halfvec(%2$s)) halfvec_ip_ops)
            WITH (ef_construction = 256) WHERE model = %1$s',
            chosen, vector_dims(given::vector)
        );
    END IF;
    RETURN chosen;
END $$;

CREATE FUNCTION mama.nearest(chosen int, query text, wanted int)
RETURNS TABLE (project text, id text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT SET jit = off AS $$
DECLARE
    readable text[] := mama.projects_for('reader');
    few constant int := 2000;
    distance text := format('embedding::halfvec(%s) <#> $2', vector_dims(query::halfvec));
BEGIN
    -- The index would wade through other people's projects to find a few of the caller's.
    IF (SELECT count(*) FROM (
        SELECT FROM mama.vectors v WHERE v.project = ANY (readable) AND model = chosen LIMIT few
    ) sample) < few THEN
        distance := format('(%s) + 0', distance);
    END IF;
    PERFORM set_config('hnsw.ef_search', '300', true);
    PERFORM set_config('hnsw.iterative_scan', 'relaxed_order', true);
    RETURN QUERY EXECUTE format(
        'SELECT project, id FROM mama.vectors WHERE model = %s AND project = ANY ($1)
        ORDER BY %s LIMIT $3', chosen, distance
    ) USING readable, query::halfvec, wanted;
END $$;

-- `terms` are quoted lexemes. Rare ones count most. Of a common one only some records are
-- examined, besides those that hold every term, so the cost hardly grows with the store.
CREATE FUNCTION mama.matching(terms text[], wanted int) RETURNS TABLE (project text, id text)
LANGUAGE sql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET enable_seqscan = off SET enable_indexscan = off SET jit = off
AS $$
    WITH found AS MATERIALIZED (
        SELECT term, r.* FROM unnest(terms || array_to_string(terms, ' & ')) term, LATERAL (
            SELECT project, id, words FROM (
                -- The offset keeps the project's filter away from the choice of index.
                SELECT project, id, words FROM mama.records WHERE words @@ term::tsquery OFFSET 0
            ) every
            WHERE project = ANY ((SELECT mama.projects_for('reader'))::text[]) LIMIT 200
        ) r
    ), weights AS MATERIALIZED (
        SELECT term::tsquery AS query, 1 / ln(2 + count(*)) AS weight FROM found GROUP BY term
    )
    SELECT project, id FROM (SELECT DISTINCT ON (project, id) * FROM found) r
    ORDER BY (SELECT sum(weight) FROM weights WHERE words @@ query) DESC, project, id
    LIMIT wanted
$$;

-- These records and all that supersede or rival them, each with its cosine to the query.
CREATE FUNCTION mama.families(projects text[], ids text[], chosen int, query text)
RETURNS TABLE (project text, id text, state text, body jsonb, author text, cosine float8)
LANGUAGE sql STABLE SECURITY DEFINER
SET search_path FROM CURRENT SET enable_seqscan = off SET jit = off AS $$
    WITH RECURSIVE family (project, id) AS (
        SELECT * FROM unnest(projects, ids) given (project, id)
        WHERE project = ANY ((SELECT mama.projects_for('reader'))::text[])
        UNION
        SELECT f.project, kin.id FROM family f, LATERAL (
            SELECT unnest(ties) AS id FROM mama.records WHERE (project, id) = (f.project, f.id)
            UNION ALL
            SELECT id FROM (
                SELECT project, id FROM mama.records WHERE ties @> ARRAY[f.id] OFFSET 0
            ) tied WHERE project = f.project
        ) kin
    )
    SELECT r.* FROM (SELECT * FROM family LIMIT 5000) f, LATERAL (
        SELECT project, id, state, body, author, (
            SELECT -(embedding <#> query::halfvec) FROM mama.vectors
            WHERE (project, id, model) = (f.project, f.id, chosen)
        )
        FROM mama.records WHERE (project, id) = (f.project, f.id) OFFSET 0
    ) r
$$;
