package spark

import (
	"fmt"
	"math/bits"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/task"
)

// The statements here hold numbers, hashes and one escaped path. All that the user wrote travels in the job's file.

// resultMark starts the lines of the last stage, among all that spark-sql prints.
const resultMark = "sqlc-gen-line"

// tabs is needed both ways, as Spark's default is a tab only with Hive's catalog.
const tabs = `ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'`

// statement returns the one query that runs a whole job. Each stage is a TRANSFORM of the lines of those that feed it.
func statement(executable, jobFile string, stages []task.Stage) string {
	var defined []string
	for i, s := range stages {
		defined = append(defined, fmt.Sprintf("s%d AS (SELECT TRANSFORM(task, message) %s USING 'exec ./%s %s %[1]d' AS (task INT, message STRING) %[2]s FROM (%[5]s))",
			i, tabs, executable, jobFile, inputOf(s)))
	}
	return fmt.Sprintf("WITH %s SELECT '%s', task, message FROM s%d", strings.Join(defined, ", "), resultMark, len(stages)-1)
}

// inputOf returns a query that has the lines for each of a stage's tasks in a partition of their own.
func inputOf(s task.Stage) string {
	var feeds []string
	for _, input := range s.Inputs {
		if input.From == task.Exchange {
			feeds = append(feeds, fmt.Sprintf("TABLE s%d", input.Index))
		}
	}
	if feeds == nil {
		return fmt.Sprintf("SELECT id AS task, '%s' AS message FROM range(0, %d, 1, %[2]d)", task.Start, s.Tasks)
	}
	addressed := fmt.Sprintf("SELECT explode(if(task = %d, sequence(0, %d), array(task))) AS task, message FROM (%s)",
		task.Everyone, s.Tasks-1, strings.Join(feeds, " UNION ALL "))
	return fmt.Sprintf("SELECT /*+ REPARTITION(%d, label) */ array(%s)[task] AS label, task, message FROM (%s)",
		s.Tasks, strings.Join(labels(s.Tasks), ","), addressed)
}

// labels returns for each of n partitions an integer that Spark hashes to it. Spark takes no partition
// by its number, and the tasks' own numbers would collide. That would be slower, but no less right.
func labels(n int) []string {
	found := make([]string, n)
	for label, missing := int32(0), n; missing > 0; label++ {
		if partition := (int(hash(label))%n + n) % n; found[partition] == "" {
			found[partition], missing = strconv.Itoa(int(label)), missing-1
		}
	}
	return found
}

// hash is Spark's hash of an INT: 32-bit Murmur3 with the seed 42.
func hash(x int32) int32 {
	h := 42 ^ bits.RotateLeft32(uint32(x)*0xcc9e2d51, 15)*0x1b873593
	h = (bits.RotateLeft32(h, 13)*5 + 0xe6546b64) ^ 4
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return int32(h ^ h>>16)
}

// addFile escapes every byte of the path that SQL, the shell or a URI could take for more than text.
func addFile(path string) string {
	var uri strings.Builder
	for _, b := range []byte(filepath.ToSlash(path)) {
		if b == '/' || b == '-' || '0' <= b && b <= '9' || 'a' <= b|0x20 && b|0x20 <= 'z' {
			uri.WriteByte(b)
		} else {
			fmt.Fprintf(&uri, "%%%02X", b)
		}
	}
	return "ADD FILE 'file://" + uri.String() + "'"
}
