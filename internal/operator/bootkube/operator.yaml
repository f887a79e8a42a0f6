# What the machine config operator and the nodes' daemons may do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway:machine-config-operator
rules:
- {apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigs], verbs: [get, list, watch, create, update, delete]}
- {apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigpools], verbs: [get, list, watch, patch]}
- {apiGroups: [machineconfiguration.openshift.io], resources: [controllerconfigs, kubeletconfigs, containerruntimeconfigs], verbs: [list, watch]}
- apiGroups: [machineconfiguration.openshift.io]
  resources: [machineconfigpools/status, controllerconfigs/status, kubeletconfigs/status, containerruntimeconfigs/status]
  verbs: [update]
- {apiGroups: [config.openshift.io], resources: [schedulers, infrastructures], verbs: [list, watch]}
- {apiGroups: [config.openshift.io], resources: [infrastructures/status], verbs: [patch]}
- {apiGroups: [""], resources: [nodes], verbs: [list, watch, patch]}
- {apiGroups: [""], resources: [pods], verbs: [list]}
- {apiGroups: [""], resources: [pods/eviction], verbs: [create]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests], verbs: [list, watch]}
- {apiGroups: [certificates.k8s.io], resources: [certificatesigningrequests/approval], verbs: [update]}
- apiGroups: [certificates.k8s.io]
  resources: [signers]
  resourceNames: [kubernetes.io/kube-apiserver-client-kubelet, kubernetes.io/kubelet-serving]
  verbs: [approve]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:machine-config-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:machine-config-operator"}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "${OPERATOR_USER}"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: machine-config-operator, namespace: openshift-machine-config-operator}
rules:
- {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [secrets], resourceNames: ["${POOLS_SECRET}", "${SERVER_SECRET}"], verbs: [get]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: machine-config-operator, namespace: openshift-machine-config-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: machine-config-operator}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "${OPERATOR_USER}"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway:machine-config-daemon
rules:
- {apiGroups: [machineconfiguration.openshift.io], resources: [machineconfigs], verbs: [get]}
- {apiGroups: [operator.openshift.io], resources: [machineconfigurations], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:machine-config-daemon
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:machine-config-daemon"}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:nodes"}
---
# The operator cannot work without these, and nothing would make them again.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: slipway-keep-built-ins}
spec:
  matchConstraints:
    resourceRules:
    - apiGroups: [machineconfiguration.openshift.io]
      apiVersions: [v1]
      operations: [DELETE]
      resources: [machineconfigpools, controllerconfigs]
      resourceNames: [master, worker, machine-config-controller]
  validations:
  - {expression: "false", message: "the machine config operator needs this object; edit it instead"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: slipway-keep-built-ins}
spec: {policyName: slipway-keep-built-ins, validationActions: [Deny]}
---
# Users put their disruption policy here.
apiVersion: operator.openshift.io/v1
kind: MachineConfiguration
metadata: {name: cluster}
spec: {managementState: Managed}
