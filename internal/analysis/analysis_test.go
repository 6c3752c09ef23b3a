package analysis_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	sqlcgen "github.com/sqlc-gen/sqlc-gen"
)

const tables = `CREATE TABLE t AS SELECT range AS id, range % 10 AS k, range % 10 AS twin FROM range(500000);
CREATE TABLE none (id BIGINT);`

func newSession(t *testing.T, mode sqlcgen.Codegen, setUp string) *sqlcgen.Session {
	session, err := sqlcgen.NewSession(sqlcgen.Config{Codegen: sqlcgen.CodegenOff, Threads: 2, TempDir: t.TempDir()})
	if err == nil {
		t.Cleanup(session.Close)
		err = session.Exec(t.Context(), setUp+"SET codegen = '"+mode.String()+"'", sqlcgen.Call{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestExplainAnalyze(t *testing.T) {
	cases := []struct{ name, sql, want, unwanted string }{
		{"rows and skipping", "EXPLAIN ANALYZE SELECT k, count(*) FROM t WHERE id < 100 GROUP BY k",
			`(?s)aggregate .*\(10 rows, .*scan t .*\(100 rows, estimated \d+; read [\d,]+ rows, skipped [1-9]\d* of \d+ blocks\).*10 rows in .*, ENGINE`, "Bad estimate"},
		{"skipping by a list", "EXPLAIN ANALYZE FROM t WHERE id IN (1000000000, 7, 0)", `\(2 rows, .*skipped [1-9]\d* of`, "Bad estimate"},
		{"a probe that is never run", "EXPLAIN ANALYZE SELECT count(*) FROM t JOIN none USING (id)", `scan t .*\(not run`, "Bad estimate"},
		{"rounds", "EXPLAIN ANALYZE WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 5) FROM r", `4 rows in 5 runs`, "Bad estimate"},
		{"a limit is no bad estimate", "EXPLAIN ANALYZE FROM t LIMIT 1", `1 row in`, "Bad estimate"},
		{"a bad estimate", "EXPLAIN ANALYZE SELECT count(*) FROM range(200000) WHERE range * 2 + 1 = range + range + 1 AND range * 3 = range + range * 2 GROUP BY range % 2",
			`Bad estimate in stage 1.*"filter".*gave 200,000`, ""},
		{"arguments", "PREPARE q AS FROM t WHERE id < $1; EXPLAIN ANALYZE EXECUTE q(7)", `\n7 rows in`, ""},
		{"nothing is stored", "EXPLAIN ANALYZE INSERT INTO none SELECT id FROM t; EXPLAIN ANALYZE FROM none", `(?s)500,000 rows in.*\n0 rows in`, ""},
		{"a spill", "SET memory_limit = '2MB'; EXPLAIN ANALYZE FROM t ORDER BY k, id DESC", `Spill in stage 1.* MB went to disk`, ""},
	}
	for mode, engine := range map[sqlcgen.Codegen]string{sqlcgen.CodegenOff: "interpreted", sqlcgen.CodegenOn: "compiled"} {
		if mode == sqlcgen.CodegenOn && testing.Short() {
			continue
		}
		session := newSession(t, mode, tables)
		for _, c := range cases {
			t.Run(engine+"/"+c.name, func(t *testing.T) {
				var text strings.Builder
				if err := session.Exec(t.Context(), c.sql, sqlcgen.Call{Plans: &text}); err != nil {
					t.Fatal(err)
				}
				if !regexp.MustCompile(strings.Replace(c.want, "ENGINE", engine, 1)).MatchString(text.String()) ||
					c.unwanted != "" && strings.Contains(text.String(), c.unwanted) {
					t.Errorf("want %s and no %q:\n%s", c.want, c.unwanted, &text)
				}
			})
		}
	}
}

func TestTimeIsChargedOnce(t *testing.T) {
	script, err := sqlcgen.Parse(t.Context(), "test", `WITH u AS (SELECT k, id FROM t UNION ALL SELECT twin, id FROM t)
		SELECT k, rank() OVER (ORDER BY sum(u.id)) FROM u JOIN (SELECT id FROM t WHERE k = 1) USING (id) GROUP BY k ORDER BY 2`)
	if err != nil {
		t.Fatal(err)
	}
	queries, err := newSession(t, sqlcgen.CodegenOff, tables).Inspect(t.Context(), script, nil, true)
	if err != nil {
		t.Fatal(err)
	}
	plan, total := queries[0].Plan, time.Duration(0)
	for _, s := range plan.Run.Stages {
		total += s.Elapsed
	}
	if total != plan.Run.Elapsed {
		t.Errorf("the stages took %v of %v", total, plan.Run.Elapsed)
	}
	free := map[int]time.Duration{}
	for _, s := range plan.Run.Spans {
		if s.Start < free[s.Thread] || s.End > plan.Run.Elapsed {
			t.Errorf("%+v overlaps another span, or the end", s)
		}
		free[s.Thread] = s.End
	}

	for _, s := range plan.Stages {
		s.Elapsed, s.Busy = 0, nil
	}
	plan.Run.Elapsed, plan.Stages[0].Elapsed, plan.Stages[0].Busy = time.Second, time.Second, []time.Duration{time.Second, 0}
	if f := plan.Findings(); len(f) == 0 || f[0].Kind != "Skew" {
		t.Errorf("one thread did all the work, and the findings are %v", f)
	}
}
