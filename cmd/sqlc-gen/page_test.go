package main

import (
	"bytes"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const markupSQL = `CREATE TABLE "<i>t</i>" AS SELECT range AS "</svg><img src=x>", range % 10 AS k FROM range(100000);
SELECT a.k, max(a."</svg><img src=x>" * 2), '</pre><script>1</script>' AS s
FROM "<i>t</i>" a JOIN (SELECT range AS k FROM range(5)) b USING (k) GROUP BY ALL ORDER BY 1`

// inspector reports what a browser made of a page.
const inspector = `<pre id="facts"></pre><script>
const all = selector => [...document.querySelectorAll(selector)], box = e => e.getBoundingClientRect();
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const frames = all(".frame").map(box);
facts.textContent = [
	"intruders=" + (all("img, script, i:not(.meter i)").length - 1),
	"overlaps=" + frames.filter(a => frames.some(b => a != b && overlap(a, b))).length,
	"overflows=" + all(".card text").filter(e => box(e).right > box(e.closest(".card").querySelector(".frame")).right).length,
	"deadLinks=" + all("a").filter(a => !document.querySelector(a.getAttribute("href"))).length,
	"cards=" + frames.length,
	"bars=" + (all("rect.solid").filter(e => box(e).width > 0).length > 1),
].join(" ");
</script></body>`

func TestPagesInBrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil || testing.Short() {
		t.Skip("needs chromium, and compiles a query")
	}
	for command, want := range map[string][]string{
		"explain": {"cards=4 bars=true", "func queryStage2", "ColumnPruning", "thread 1", "100,000"},
		"bench":   {"cards=0 bars=true", "with codegen", "which pays"},
	} {
		t.Run(command, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "page.html")
			if out, err := exec.Command("sqlc-gen", command, "-e", markupSQL, "--html", path).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			text := browse(t, browser, path)
			for _, part := range append(want, "intruders=0 overlaps=0 overflows=0 deadLinks=0", "'</pre><script>1</script>'") {
				if !strings.Contains(text, part) {
					t.Errorf("the page lacks %q; the browser found %s", part, regexp.MustCompile(`intruders=\d.*`).FindString(text))
				}
			}
		})
	}
}

// browse returns the text of a page with the inspector added, for which the page's ban on scripts is lifted.
func browse(t *testing.T, browser, path string) string {
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page = bytes.Replace(page, []byte("default-src 'none';"), []byte("default-src 'none'; script-src 'unsafe-inline';"), 1)
	if err := os.WriteFile(path, bytes.Replace(page, []byte("</body>"), []byte(inspector), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // it does not start as root otherwise
	}
	dom, err := exec.Command(browser, append(flags, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String())...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(dom), ""))
}
