//! What a component comes to once its inner components are written out at each place that
//! instantiates them, as the compiler does. Forty levels that each double would exhaust any host.

use wasmparser::{
    ComponentAlias, ComponentExternalKind, ComponentInstance, ComponentOuterAliasKind,
    ComponentTypeRef, Instance, Payload, Result,
};

#[derive(Clone, Copy, Default)]
pub struct Expanded {
    /// Of everything but core modules and custom sections, which are not repeated.
    pub bytes: usize,
    pub core_instances: usize,
}

/// For a component that is passed around as a value, and so could be any.
const UNKNOWN: Expanded = Expanded { bytes: usize::MAX, core_instances: usize::MAX };

#[derive(Default)]
struct Scope {
    total: Expanded,
    /// By component index.
    components: Vec<Expanded>,
}

impl Scope {
    fn component(&self, index: u32) -> Expanded {
        self.components.get(index as usize).copied().unwrap_or(UNKNOWN)
    }

    fn add(&mut self, more: Expanded) {
        self.total.bytes = self.total.bytes.saturating_add(more.bytes);
        self.total.core_instances = self.total.core_instances.saturating_add(more.core_instances);
    }
}

#[derive(Default)]
pub struct Nesting {
    current: Scope,
    outer: Vec<Scope>,
    in_module: bool,
}

impl Nesting {
    pub fn total(&self) -> Expanded {
        self.current.total
    }

    /// Takes each of a component's payloads in order.
    pub fn read(&mut self, payload: &Payload) -> Result<()> {
        match payload {
            Payload::ModuleSection { .. } => self.in_module = true,
            Payload::End(_) if self.in_module => self.in_module = false,
            _ if self.in_module => {}
            Payload::CustomSection(_) => {}
            Payload::ComponentSection { .. } => self.outer.push(std::mem::take(&mut self.current)),
            Payload::End(_) => {
                if let Some(outer) = self.outer.pop() {
                    let inner = std::mem::replace(&mut self.current, outer);
                    self.current.components.push(inner.total);
                }
            }
            _ => {
                let bytes = payload.as_section().map_or(0, |(_, range)| range.len());
                self.current.add(Expanded { bytes, core_instances: 0 });
                self.read_items(payload)?;
            }
        }
        Ok(())
    }

    fn read_items(&mut self, payload: &Payload) -> Result<()> {
        let scope = &mut self.current;
        match payload {
            Payload::InstanceSection(section) => {
                for instance in section.clone() {
                    let core_instances = matches!(instance?, Instance::Instantiate { .. }).into();
                    scope.add(Expanded { bytes: 0, core_instances });
                }
            }
            Payload::ComponentInstanceSection(section) => {
                for instance in section.clone() {
                    if let ComponentInstance::Instantiate { component_index, .. } = instance? {
                        scope.add(scope.component(component_index));
                    }
                }
            }
            Payload::ComponentImportSection(section) => {
                for import in section.clone() {
                    if let ComponentTypeRef::Component(_) = import?.ty {
                        scope.components.push(UNKNOWN);
                    }
                }
            }
            Payload::ComponentExportSection(section) => {
                for export in section.clone() {
                    let export = export?;
                    if export.kind == ComponentExternalKind::Component {
                        scope.components.push(scope.component(export.index));
                    }
                }
            }
            Payload::ComponentAliasSection(section) => {
                for alias in section.clone() {
                    let found = match alias? {
                        ComponentAlias::InstanceExport {
                            kind: ComponentExternalKind::Component,
                            ..
                        } => None,
                        ComponentAlias::Outer {
                            kind: ComponentOuterAliasKind::Component,
                            count,
                            index,
                        } => {
                            let mut scopes = self.outer.iter().chain([&*scope]);
                            scopes.nth_back(count as usize).map(|scope| scope.component(index))
                        }
                        _ => continue,
                    };
                    scope.components.push(found.unwrap_or(UNKNOWN));
                }
            }
            _ => {}
        }
        Ok(())
    }
}
