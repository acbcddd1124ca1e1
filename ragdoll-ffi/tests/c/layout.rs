//! The layouts of the header's structs on 64-bit targets, and the changes to them that are safe.
//!
//! They are worked out here by the rules of `repr(C)`, and recorded as assertions for a C compiler.

use std::collections::BTreeMap;

#[derive(PartialEq)]
struct Field {
    name: String,
    offset: usize,
    size: usize,
}

#[derive(Default, PartialEq)]
pub struct Layout {
    size: usize,
    fields: Vec<Field>,
}

pub type Layouts = BTreeMap<String, Layout>;

/// The size and alignment of each type, and the text of each constant.
struct Names<'a> {
    types: BTreeMap<&'a str, (usize, usize)>,
    constants: BTreeMap<&'a str, &'a str>,
}

impl Names<'_> {
    /// The name, size and alignment of a declaration such as `float weights[4]`.
    fn measure<'a>(&self, declaration: &'a str) -> (&'a str, usize, usize) {
        if let Some((_, callback)) = declaration.split_once("(*") {
            return (callback.split(')').next().unwrap(), 8, 8);
        }
        let mut pieces = declaration.split('[');
        let head = pieces.next().unwrap();
        let mut words = head.split([' ', '*']).filter(|word| !word.is_empty()).rev();
        let (name, kind) = (words.next().unwrap(), words.next().unwrap());
        let known = if head.contains('*') { Some(&(8, 8)) } else { self.types.get(kind) };
        let (size, align) = known.unwrap_or_else(|| panic!("add `{kind}` to {}", file!()));
        let lengths = pieces.map(|piece| piece.trim_end_matches(']'));
        let lengths =
            lengths.map(|length| self.constants.get(length).unwrap_or(&length).parse::<usize>());
        (name, size * lengths.product::<Result<usize, _>>().unwrap(), *align)
    }
}

fn primitives() -> BTreeMap<&'static str, (usize, usize)> {
    let sizes = [
        (1, "bool char int8_t uint8_t"),
        (2, "int16_t uint16_t"),
        (4, "float int32_t uint32_t"),
        (8, "double int64_t uint64_t size_t"),
    ];
    let each = |(size, names): (usize, &'static str)| {
        names.split(' ').map(move |name| (name, (size, size)))
    };
    sizes.into_iter().flat_map(each).collect()
}

pub fn of_header(header: &str) -> Layouts {
    let constants =
        header.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let code = header.lines().map(str::trim).filter(|line| !line.starts_with(['/', '#']));
    let code = code.collect::<Vec<_>>().join(" ");
    let mut names = Names { types: primitives(), constants: constants.collect() };
    let mut layouts = Layouts::new();
    for typedef in code.split("typedef ").skip(1) {
        let (head, body) = typedef.split_at(typedef.find(['{', ';']).unwrap());
        match (head.strip_prefix("struct "), body.strip_prefix('{')) {
            (Some(name), Some(body)) => {
                let (mut layout, mut widest) = (Layout::default(), 1);
                for field in body.split('}').next().unwrap().trim().split_terminator(';') {
                    let (name, size, align) = names.measure(field);
                    let offset = layout.size.next_multiple_of(align);
                    layout.fields.push(Field { name: name.into(), offset, size });
                    (layout.size, widest) = (offset + size, align.max(widest));
                }
                layout.size = layout.size.next_multiple_of(widest);
                names.types.insert(name.trim(), (layout.size, widest));
                layouts.insert(name.trim().into(), layout);
            }
            (Some(_opaque), None) => {}
            (None, _) => {
                let (name, size, align) = names.measure(head);
                names.types.insert(name, (size, align));
            }
        }
    }
    layouts
}

const OPENING: &str = "\
// Include this in one file, and it compiles only if your compiler lays out the structs as the library
// does, which `#pragma pack` can prevent. It checks 64-bit targets. Bindings can read offsets here.
//
// Generated with ragdoll.h.

#ifndef RAGDOLL_LAYOUT_H
#define RAGDOLL_LAYOUT_H

#include \"ragdoll.h\"

#if UINTPTR_MAX > 0xffffffffu

#define RAGDOLL_STRUCT(Type, size) typedef char Type##_has_its_size[sizeof(Type) == size ? 1 : -1]
#define RAGDOLL_FIELD(Type, field, offset, size) \\
  typedef char Type##_##field##_is_in_place      \\
      [offsetof(Type, field) == offset && sizeof(((Type *)0)->field) == size ? 1 : -1]
";

const CLOSING: &str = "
#undef RAGDOLL_STRUCT
#undef RAGDOLL_FIELD

#endif

#endif  // RAGDOLL_LAYOUT_H
";

pub fn write(layouts: &Layouts) -> String {
    let mut text = String::from(OPENING);
    for (owner, layout) in layouts {
        text += &format!("\nRAGDOLL_STRUCT({owner}, {});\n", layout.size);
        for Field { name, offset, size } in &layout.fields {
            text += &format!("RAGDOLL_FIELD({owner}, {name}, {offset}, {size});\n");
        }
    }
    text + CLOSING
}

pub fn read(record: &str) -> Layouts {
    let mut layouts = Layouts::new();
    for line in record.lines() {
        match line.split(['(', ',', ')']).map(str::trim).collect::<Vec<_>>()[..] {
            ["RAGDOLL_STRUCT", owner, size, ";"] => {
                layouts
                    .insert(owner.into(), Layout { size: size.parse().unwrap(), fields: vec![] });
            }
            ["RAGDOLL_FIELD", owner, name, offset, size, ";"] => {
                let (offset, size) = (offset.parse().unwrap(), size.parse().unwrap());
                let field = Field { name: name.into(), offset, size };
                layouts.get_mut(owner).unwrap().fields.push(field);
            }
            _ => {}
        }
    }
    layouts
}

/// Each change that would break a program built with the `old` layouts, and what to do instead.
pub fn breaks(old: &Layouts, new: &Layouts) -> Vec<String> {
    let fault = |(owner, old): (&String, &Layout)| {
        let Some(new) = new.get(owner) else { return Some(format!("{owner} is gone: keep it")) };
        if let Some(Field { name, .. }) = old.fields.iter().find(|old| !new.fields.contains(old)) {
            return Some(format!("{owner}.{name} has changed: keep it, and add fields at the end"));
        }
        let mut added = new.fields.iter().filter(|new| !old.fields.contains(new));
        if old.fields[0].name != "struct_size" {
            let name = &added.next()?.name;
            return Some(format!("{owner} has no `struct_size`: put `{name}` in a new struct"));
        }
        let hidden =
            added.find(|new| new.offset < old.size && !new.name.starts_with("reserved"))?;
        Some(format!(
            "{owner}.{} lies in padding, where older programs leave garbage: start it at byte {}, \
             after a `reserved: [u8; {}]` that is never read",
            hidden.name,
            old.size,
            old.size - hidden.offset
        ))
    };
    old.iter().filter_map(fault).collect()
}

#[test]
fn a_struct_may_grow_only_past_its_old_size_and_only_if_it_states_its_size() {
    let of = |fields: &str| of_header(&format!("typedef struct S {{ {fields} }} S;"));
    let change = |old: &str, new: &str| breaks(&read(&write(&of(old))), &of(new)).concat();
    let old = "uint32_t struct_size; double mass; bool on;";
    assert_eq!(change(old, old), "");
    assert_eq!(change(old, &format!("{old} const char *name;")), "");
    assert_eq!(change(old, &format!("{old} uint8_t reserved[7]; float drag;")), "");
    assert!(change(old, &format!("{old} float drag;")).contains("S.drag lies in padding"));
    assert!(change(old, &old.replace("double", "float drag; double")).contains("S.drag lies in"));
    assert!(change(old, &old.replace("double", "float")).contains("S.mass has changed"));
    assert!(change("float x;", "float x; float y;").contains("S has no `struct_size`"));
}
