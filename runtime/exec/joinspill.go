package exec

import (
	"github.com/sqlc-gen/sqlc-gen/runtime/rows"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// indexBytes is roughly what an index takes for each row.
const indexBytes = 40

// fits reports whether a build side can be loaded and indexed within the memory limit.
func (r *joinRun) fits(build stored, level int) bool {
	n := build.len()
	need := build.size() + int64(n)*indexBytes
	return n == 0 || r.q.Budget.Fits(need) || need <= r.q.share() || level > 0 && n <= vec.BatchSize
}

// joinByParts divides both sides by hash and joins each pair of parts.
func (r *joinRun) joinByParts(build stored, probe Operator, level int) error {
	total := build.len()
	builds, err := r.q.collect(build, r.BuildKeys, level)
	defer builds.close()
	build.close()
	if err == nil {
		err = builds.makeRoom(r.q)
	}
	if err != nil {
		return err
	}
	probes, err := r.q.collect(probe, r.ProbeKeys, level)
	defer probes.close()
	if err == nil {
		err = probes.makeRoom(r.q)
	}
	for i := 0; i < fanOut && err == nil; i++ {
		build, probe := builds.part(i), probes.part(i)
		switch {
		case probe.len() == 0 && !r.Kind.tracksBuild():
		case build.len() > total/2 && !r.fits(build, level+1):
			// Dividing again would not help, as one key has most of the rows.
			err = r.joinInPasses(build, probe)
		default:
			err = r.join(build, probe, level+1)
		}
		build.close()
		probe.close()
	}
	return err
}

// joinPass is one of the passes that join a piece of the build side with all of the probe side.
type joinPass struct {
	// outcomes holds what earlier passes found for each probe row, by morsel.
	outcomes [][]outcome
	last     bool
}

// joinInPasses joins a build side that cannot be divided by key. It closes build.
func (r *joinRun) joinInPasses(build stored, input Operator) error {
	defer build.close()
	spooled, err := r.q.collect(input, nil, 0)
	defer spooled.close()
	if err != nil {
		return err
	}
	probe, piece := spooled.part(0), rows.NewBuffer(r.q.Budget)
	defer piece.Close()
	pass, left := &joinPass{outcomes: make([][]outcome, probe.len()/chunksPerTask+1)}, build.len()
	return r.q.parallel(1, func(w *worker) error {
		return build.each(w, func(b *vec.Batch) error {
			piece.Append(b, nil)
			left -= b.Len
			if pass.last = left == 0; !pass.last && r.fits(stored{piece}, 0) {
				return nil
			}
			return r.joinInMemory(stored{piece}, probe, false, pass)
		})
	})
}

// outcomesOf returns the kept outcomes of n rows, which follow the first rows of a morsel.
func (p *joinPass) outcomesOf(morsel, first, n int) []outcome {
	kept := &p.outcomes[morsel]
	*kept = append(*kept, make([]outcome, max(0, first+n-len(*kept)))...)
	return (*kept)[first : first+n]
}
