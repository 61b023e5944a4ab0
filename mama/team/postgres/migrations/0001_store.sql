-- Members reach the tables directly, and row-level security decides what each one sees.

CREATE TABLE mama.projects (
    name text PRIMARY KEY,
    -- Its remote and first commit, by which a clone finds it.
    aliases text[] NOT NULL DEFAULT '{}'
);

CREATE TABLE mama.grants (
    project text REFERENCES mama.projects ON DELETE CASCADE,
    -- Not a name: a new role must not inherit the grants of a dropped namesake.
    member regrole,
    level text NOT NULL CHECK (level IN ('reader', 'writer')),
    PRIMARY KEY (project, member)
);

CREATE TABLE mama.records (
    project text REFERENCES mama.projects ON DELETE CASCADE,
    id text,
    -- A record that is not live keeps its row, without its text, so that its deletion travels.
    state text NOT NULL CHECK (state IN ('live', 'withdrawn', 'purged')),
    body jsonb NOT NULL CHECK (jsonb_typeof(body) = 'object'),
    -- It was sent as the mirror of a file in git.
    is_mirror boolean NOT NULL DEFAULT false,
    -- The latest pushes, newest first: a client that was cut off finds its own here.
    marks text[] NOT NULL DEFAULT '{}',
    -- For search: a digest of its text, its terms, and the records that it overrules.
    digest text NOT NULL DEFAULT '',
    words tsvector NOT NULL DEFAULT '',
    ties text[] NOT NULL DEFAULT '{}',
    -- Stamped by the server.
    author text NOT NULL,
    editor text NOT NULL,
    version bigint NOT NULL,
    written xid8 NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX records_by_transaction ON mama.records (project, written);
CREATE INDEX records_by_word ON mama.records USING gin (words);
CREATE INDEX records_by_tie ON mama.records USING gin (ties);

-- A model is known by its vector for a fixed text, as names can lie.
CREATE TABLE mama.models (
    id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    probe vector NOT NULL
);

CREATE TABLE mama.vectors (
    project text,
    id text,
    model int REFERENCES mama.models ON DELETE CASCADE,
    embedding halfvec NOT NULL,
    PRIMARY KEY (project, id, model),
    FOREIGN KEY (project, id) REFERENCES mama.records ON DELETE CASCADE
);
ALTER TABLE mama.vectors ALTER embedding SET STORAGE MAIN;

-- Unlike current_user, this is the caller inside a SECURITY DEFINER function too.
CREATE FUNCTION mama.member() RETURNS name LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('role'), 'none')::name, session_user);

CREATE FUNCTION mama.is_owner() RETURNS boolean LANGUAGE sql STABLE
RETURN pg_has_role(
    mama.member(), (SELECT relowner FROM pg_class WHERE oid = 'mama.records'::regclass), 'USAGE'
);

-- The projects in which the caller has at least this level, itself or through a group role.
CREATE FUNCTION mama.projects_for(wanted text) RETURNS text[]
LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT
RETURN ARRAY(
    SELECT name FROM mama.projects WHERE (SELECT mama.is_owner())
    UNION
    SELECT project FROM mama.grants
    WHERE level IN (wanted, 'writer') AND pg_has_role(mama.member(), member::oid, 'USAGE')
);

CREATE FUNCTION mama.stamp() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path FROM CURRENT AS $$
BEGIN
    IF OLD.state = 'purged' AND NEW.state <> 'purged' THEN
        RAISE 'a purged record cannot come back';
    END IF;
    NEW.body := NEW.body - 'author';
    NEW.editor := mama.member();
    NEW.author := coalesce(OLD.author, NEW.editor);
    -- From the clock, so that no version is used twice even after a backup is restored.
    NEW.version := greatest(OLD.version + 1, extract(epoch FROM clock_timestamp()) * 1e6);
    NEW.written := pg_current_xact_id();
    IF TG_OP = 'UPDATE' AND (NEW.digest <> OLD.digest OR NEW.state <> 'live') THEN
        DELETE FROM mama.vectors WHERE project = OLD.project AND id = OLD.id;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON mama.records
FOR EACH ROW EXECUTE FUNCTION mama.stamp();

ALTER TABLE mama.projects ENABLE ROW LEVEL SECURITY;
ALTER TABLE mama.grants ENABLE ROW LEVEL SECURITY;
ALTER TABLE mama.records ENABLE ROW LEVEL SECURITY;
ALTER TABLE mama.vectors ENABLE ROW LEVEL SECURITY;

CREATE POLICY reading ON mama.projects FOR SELECT
    USING (name = ANY ((SELECT mama.projects_for('reader'))::text[]));
CREATE POLICY reading ON mama.grants FOR SELECT
    USING (project = ANY ((SELECT mama.projects_for('reader'))::text[]));
CREATE POLICY reading ON mama.records FOR SELECT
    USING (project = ANY ((SELECT mama.projects_for('reader'))::text[]));
CREATE POLICY reading ON mama.vectors FOR SELECT
    USING (project = ANY ((SELECT mama.projects_for('reader'))::text[]));
CREATE POLICY adding ON mama.records FOR INSERT
    WITH CHECK (project = ANY ((SELECT mama.projects_for('writer'))::text[]));
CREATE POLICY changing ON mama.records FOR UPDATE
    USING (project = ANY ((SELECT mama.projects_for('writer'))::text[]));
CREATE POLICY adding ON mama.vectors FOR INSERT
    WITH CHECK (project = ANY ((SELECT mama.projects_for('writer'))::text[]));

GRANT USAGE ON SCHEMA mama TO PUBLIC;
GRANT SELECT ON ALL TABLES IN SCHEMA mama TO PUBLIC;
GRANT INSERT ON mama.records, mama.vectors TO PUBLIC;
GRANT UPDATE (state, body, is_mirror, marks, digest, words, ties) ON mama.records TO PUBLIC;
