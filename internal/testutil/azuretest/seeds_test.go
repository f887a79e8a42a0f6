package azuretest

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSeededClustersKeepTheRulesAndGoWithTheirGroups(t *testing.T) {
	for _, generation := range append(slices.Clone(Generations), ARO1, ARO2) {
		t.Run(generation.Name, func(t *testing.T) {
			s := New(t)
			s.SeedNetwork()
			before := s.Inventory()
			s.Seed(Cluster{Name: "old", InfraID: "old-abcde", Generation: generation})
			s.SeedOperators("old", "old-abcde")
			if machines := s.Zones(); len(machines) != 4 || machines["old-abcde-master-2"] != "3" {
				t.Errorf("the machines are %v", machines)
			}
			if generation.aro {
				s.Delete(GroupID("aro-old-abcde"))
			} else {
				s.Delete(GroupID("old-abcde-rg"))
				s.Delete(publicRecord("CNAME", "api.old"))
				s.Delete(publicRecord("A", "*.apps.old"))
			}
			if diff := cmp.Diff(before, s.Inventory()); diff != "" {
				t.Error(diff)
			}
		})
	}
}
