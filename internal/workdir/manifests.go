package workdir

import (
	"cmp"
	"fmt"
	"slices"

	"slipway/internal/diag"
	"slipway/internal/document"
)

// Manifest is an effective manifest file.
type Manifest struct {
	Effective
	// Objects have the positions that they will have on disk. They are shared
	// between merges, and must not be changed.
	Objects document.Set
}

// Manifests is what the manifest directories will hold once the plan is committed.
type Manifests struct {
	// Files are in the order of their paths, and include those that the user added.
	Files []Manifest
}

// Objects returns the objects of all the files.
func (m *Manifests) Objects() document.Set {
	var objects document.Set
	for _, file := range m.Files {
		objects = append(objects, file.Objects...)
	}
	return objects
}

// MergeManifests merges all generated manifests with the files in manifests/,
// openshift/, cluster-api/ and cluster-api/machines/, in place of any earlier call.
// Each generated file holds one object, which is followed from file to file. An
// object that is left out is no longer generated.
//
// Files that cannot be parsed are an error, a diag.List. Conflicts and deleted
// Required manifests go to Findings; until they are settled, the result holds the
// user's value and the generated manifest.
func (p *Plan) MergeManifests(generated []File) (*Manifests, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	files, err := p.currentManifests()
	if err != nil {
		return nil, err
	}
	var unreadable diag.List
	for _, file := range files {
		unreadable = append(unreadable, file.findings...)
	}
	if len(unreadable) > 0 {
		return nil, append(unreadable, p.listed.strays.Only(diag.Error)...).Err()
	}
	family := p.trace(files)
	if err := p.addGenerated(family, generated); err != nil {
		return nil, err
	}
	family.match(files)

	m := manifestMerge{Plan: p, family: family, out: newOutcome()}
	m.out.findings = slices.Clone(p.listed.strays)
	m.noteMissingDirs()
	if err := m.run(files); err != nil {
		return nil, err
	}
	slices.SortFunc(m.effective, func(a, b Manifest) int { return cmp.Compare(a.Path, b.Path) })
	p.manifests = m.out
	return &Manifests{Files: m.effective}, nil
}

func (p *Plan) addGenerated(family *family, files []File) error {
	files = slices.SortedFunc(slices.Values(files), func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	for i, file := range files {
		parsed := p.parse(file.Path, file.Data)
		if len(parsed.findings) > 0 {
			return fmt.Errorf("a generated manifest is invalid, which is a bug in Slipway: %w", parsed.findings)
		}
		if !isManifest(file.Path) || len(parsed.objects) != 1 || i > 0 && files[i-1].Path == file.Path {
			return fmt.Errorf("%s was not generated as one object under a manifest path of its own, which is a bug in Slipway", file.Path)
		}
		l := family.lineage(parsed.objects[0].Key)
		if l.generated != nil {
			return fmt.Errorf("%s was generated in both %s and %s, which is a bug in Slipway", l.key, l.generated.file.path, file.Path)
		}
		l.generated, l.options = &occurrence{parsed, parsed.objects[0]}, file
	}
	return nil
}
