package files_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/csv"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

func write(ctx context.Context, target files.Target, fields []vec.Field, rows ...vectest.Row) error {
	if target.Format = formats.Of(target.Path); target.Format == nil {
		target.Format = csv.Format
	}
	output, err := files.Create(ctx, target, fields)
	if err != nil {
		return err
	}
	defer output.Abort()
	if err := vectest.WriteRows(output, fields, rows, vec.BatchSize); err != nil {
		return err
	}
	return output.Commit()
}

// harvest spells all that is in the working directory, empty folders too.
func harvest(t *testing.T) string {
	found := tree{}
	must(t, fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if entries, _ := os.ReadDir(path); len(entries) == 0 && path != "." {
			text, _ := os.ReadFile(path)
			found[path] = strings.ReplaceAll(string(text), "\n", ";")
		}
		return err
	}))
	return fmt.Sprint(found)
}

var pairFields = []vec.Field{field("k", vec.Varchar), field("x", vec.BigInt)}

func pair(k string, x int) vectest.Row { return vectest.Row{vec.TextValue(k), vec.IntValue(int64(x))} }

func TestOutputIsWholeOrAbsent(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	byKey := []string{"K"}
	const before = "map[f.csv:old t/k=a/old.csv:old t/k=b/old.csv:old]"
	for _, test := range []struct {
		name      string
		ctx       context.Context
		target    files.Target
		want, err string
	}{
		{"replace", t.Context(), files.Target{Path: "f.csv"}, "map[f.csv:k,x;c,1;b,2; t/k=a/old.csv:old t/k=b/old.csv:old]", ""},
		{"overwrite", t.Context(), files.Target{Path: "t", PartitionBy: byKey, Overwrite: true}, "map[f.csv:old t/k=a/old.csv:old t/k=b/part-0.csv:x;2; t/k=c/part-0.csv:x;1;]", ""},
		{"occupied", t.Context(), files.Target{Path: "t", PartitionBy: byKey}, before, "give OVERWRITE"},
		{"cancelled file", cancelled, files.Target{Path: "f.csv"}, before, "canceled"},
		{"cancelled folder", cancelled, files.Target{Path: "new/t", PartitionBy: byKey}, before, "canceled"},
		{"wrong option", t.Context(), files.Target{Path: "g.parquet", Options: files.Options{"speed": "1"}}, before, `no option "speed"`},
		{"onto a folder", t.Context(), files.Target{Path: "t"}, before, "it is a folder"},
		{"onto a file", t.Context(), files.Target{Path: "f.csv", PartitionBy: byKey}, before, "this is a file"},
		{"no data column", t.Context(), files.Target{Path: "t", PartitionBy: []string{"k", "x"}}, before, "leaves no column"},
	} {
		t.Run(test.name, func(t *testing.T) {
			plant(t, tree{"f.csv": "old", "t/k=a/old.csv": "old", "t/k=b/old.csv": "old"})
			err := write(test.ctx, test.target, pairFields, pair("c", 1), pair("b", 2))
			if (err == nil) != (test.err == "") || !strings.Contains(fmt.Sprint(err), test.err) {
				t.Errorf("got %v, want an error with %q", err, test.err)
			}
			expect(t, harvest(t), test.want)
		})
	}
}

func TestFailedCommitPutsPartitionsBack(t *testing.T) {
	plant(t, tree{"t/k=a/old.csv": "old"})
	output, err := files.Create(t.Context(), files.Target{Path: "t", Format: csv.Format, PartitionBy: []string{"k"}, Overwrite: true}, pairFields)
	must(t, err)
	must(t, vectest.WriteRows(output, pairFields, []vectest.Row{pair("a", 1), pair("b", 2)}, 1))
	if must(t, os.WriteFile("t/k=b", []byte("in the way"), 0o666)); output.Commit() == nil {
		t.Error("the commit succeeded")
	}
	expect(t, harvest(t), "map[t/k=a/old.csv:old t/k=b:in the way]")
}

func TestPartitionValuesStayInsideAndReadBack(t *testing.T) {
	plant(t, nil)
	rows := []vectest.Row{{vec.NullValue, vec.IntValue(0)}}
	for i, k := range []string{"../../up", "..", "", `a\b:c`, "100%", "%2F", "x=y ", "NULL", "__HIVE_DEFAULT_PARTITION__", "é\n*"} {
		rows = append(rows, pair(k, i+1))
	}
	must(t, write(t.Context(), files.Target{Path: "t.parquet", PartitionBy: []string{"k"}}, pairFields, rows...))
	paths, err := filepath.Glob("t.parquet/k=*/part-0.parquet")
	if must(t, err); len(paths) != len(rows) {
		t.Errorf("the files are %v", paths)
	}
	table := open(t, "t.parquet")
	got, err := vectest.ReadRows(t.Context(), table, table.Fields(), vec.ScanRequest{})
	must(t, err)
	for _, row := range got {
		if want := rows[row[0].Int][0]; row[1] != want {
			t.Errorf("got %v, want %v", row[1], want)
		}
	}
}

func TestLargePartitionsSpill(t *testing.T) {
	plant(t, nil)
	long, rows := strings.Repeat("x", 4000), []vectest.Row{}
	for i := range 12_000 {
		rows = append(rows, pair(long, i%3))
	}
	must(t, write(t.Context(), files.Target{Path: "t.parquet", PartitionBy: []string{"x"}}, pairFields, rows...))
	table := open(t, "t.parquet")
	got, err := vectest.ReadRows(t.Context(), table, table.Fields(), vec.ScanRequest{})
	if must(t, err); len(got) != len(rows) || got[4000][1].Int != 1 || got[3999][0].Str != long {
		t.Errorf("got %d rows, want %d in three runs", len(got), len(rows))
	}
}

func TestOutputFollowsLinksAndKeepsPermissions(t *testing.T) {
	plant(t, tree{"real.csv": "old"})
	if err := errors.Join(os.Symlink("real.csv", "link.csv"), os.Chmod("real.csv", 0o600)); err != nil {
		t.Skip(err)
	}
	must(t, write(t.Context(), files.Target{Path: "link.csv"}, pairFields, pair("a", 1)))
	info, err := os.Stat("real.csv")
	must(t, err)
	expect(t, fmt.Sprint(info.Mode(), " ", harvest(t)), "-rw------- map[link.csv:k,x;a,1; real.csv:k,x;a,1;]")
}

func TestFullDeviceIsAnError(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	expect(t, fmt.Sprint(write(t.Context(), files.Target{Path: "/dev/full"}, pairFields, pair("a", 1))), "/dev/full: no space left on device")
}
