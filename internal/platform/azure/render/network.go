package render

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"net/netip"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"slipway/internal/installconfig"
	"slipway/internal/platform/azure/account"
)

const masterSubnetField = platformPath + ".controlPlaneSubnet"

func (s *survey) readNetwork(ctx context.Context) addressPlan {
	const field = platformPath + ".virtualNetwork"
	group, name := s.azure.NetworkResourceGroupName, s.azure.VirtualNetwork
	reply, err := account.Client(s.account, armnetwork.NewVirtualNetworksClient).Get(ctx, group, name, nil)
	if !s.found(err, field, "virtual network "+name+" in the resource group "+group) {
		return addressPlan{}
	}
	s.inRegion(reply.Location, field)
	network := account.Value(reply.Properties)
	return addressPlan{
		Space:   ipv4Ranges(account.Value(network.AddressSpace).AddressPrefixes),
		Masters: s.readSubnet(network.Subnets, masterSubnetField, s.azure.ControlPlaneSubnet),
		Workers: s.readSubnet(network.Subnets, platformPath+".computeSubnet", s.azure.ComputeSubnet),
	}
}

func (s *survey) readSubnet(subnets []*armnetwork.Subnet, field, name string) []netip.Prefix {
	i := slices.IndexFunc(subnets, func(subnet *armnetwork.Subnet) bool { return strings.EqualFold(account.Value(subnet.Name), name) })
	if i < 0 {
		s.Fail(field, s.azure.VirtualNetwork+" has no subnet "+name, `choose one that "az network vnet subnet list" shows`)
		return nil
	}
	subnet := account.Value(subnets[i].Properties)
	ranges := ipv4Ranges(append(subnet.AddressPrefixes, subnet.AddressPrefix))
	if len(ranges) == 0 {
		s.Fail(field, "has no IPv4 range", "choose another subnet")
	}
	for _, block := range ranges {
		if !slices.ContainsFunc(s.Config.Networking.MachineNetwork, func(entry installconfig.MachineNetworkEntry) bool { return entry.CIDR.Overlaps(block) }) {
			s.Fail(field, "has the range "+block.String()+", which is outside networking.machineNetwork", "add it there")
		}
	}
	return ranges
}

// ipv4Ranges sorts them too.
func ipv4Ranges(texts []*string) []netip.Prefix {
	var ranges []netip.Prefix
	for _, text := range values(texts) {
		if block, _ := netip.ParsePrefix(text); block.Addr().Is4() {
			ranges = append(ranges, block)
		}
	}
	slices.SortFunc(ranges, netip.Prefix.Compare)
	return slices.Compact(ranges)
}

// freeAddress finds one for the API in the masters' subnet.
func (s *survey) freeAddress(ctx context.Context, subnet []netip.Prefix) netip.Addr {
	wanted := quietAddress(subnet[0], s.Config.Domain())
	reply, err := account.Client(s.account, armnetwork.NewVirtualNetworksClient).
		CheckIPAddressAvailability(ctx, s.azure.NetworkResourceGroupName, s.azure.VirtualNetwork, wanted.String(), nil)
	if !s.found(err, masterSubnetField, "free addresses of "+s.azure.VirtualNetwork) || account.Value(reply.Available) {
		return wanted
	}
	var free []netip.Addr
	for _, text := range values(reply.AvailableIPAddresses) {
		if address, _ := netip.ParseAddr(text); slices.ContainsFunc(subnet, func(block netip.Prefix) bool { return block.Contains(address) }) {
			free = append(free, address)
		}
	}
	if len(free) == 0 {
		s.Fail(masterSubnetField, "has no free address for the API", "free one, or choose another subnet")
		return wanted
	}
	return slices.MaxFunc(free, netip.Addr.Compare)
}

// quietAddress is likely to stay free until the cluster takes it. Azure hands out a subnet's
// addresses from the bottom, and another cluster that is prepared for it has another domain.
func quietAddress(subnet netip.Prefix, domain string) netip.Addr {
	half := uint32(1) << (32 - subnet.Bits()) / 2
	// Azure keeps the last address.
	return offset(subnet.Addr(), half+crc32.ChecksumIEEE([]byte(domain))%(max(half, 2)-1))
}

// usualAddress is where openshift-install puts the API in a new network: at 10.0.0.100 if it can, or else just after the four addresses that Azure keeps.
func usualAddress(subnet netip.Prefix) netip.Addr {
	if usual := netip.AddrFrom4([4]byte{10, 0, 0, 100}); subnet.Contains(usual) {
		return usual
	}
	return offset(subnet.Addr(), 4)
}

// halve divides a new network between masters and workers.
func halve(whole netip.Prefix) addressPlan {
	bits := whole.Bits() + 1
	return addressPlan{
		Space:   []netip.Prefix{whole},
		Masters: []netip.Prefix{netip.PrefixFrom(whole.Addr(), bits)},
		Workers: []netip.Prefix{netip.PrefixFrom(offset(whole.Addr(), 1<<(32-bits)), bits)},
	}
}

func offset(address netip.Addr, by uint32) netip.Addr {
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, binary.BigEndian.Uint32(address.AsSlice())+by)))
}
