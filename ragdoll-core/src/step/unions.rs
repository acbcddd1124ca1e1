//! Union-find over ragdoll indices. The cost of clearing is proportional to the number joined.

#[derive(Default)]
pub(super) struct Unions {
    /// Each ragdoll's parent in its set's tree. A leader is its own parent.
    parents: Vec<u32>,
    /// For each leader, the size of its set.
    sizes: Vec<u32>,
    /// The ragdolls whose sets have more than one member.
    joined: Vec<u32>,
}

impl Unions {
    /// Makes room for this many `figures`.
    pub fn reserve(&mut self, figures: usize) {
        self.clear();
        self.parents.extend(self.parents.len() as u32..figures as u32);
        self.sizes.resize(self.parents.len(), 1);
        self.joined.reserve(figures);
    }

    /// Puts each ragdoll back in a set of its own.
    pub fn clear(&mut self) {
        for index in self.joined.drain(..) {
            (self.parents[index as usize], self.sizes[index as usize]) = (index, 1);
        }
    }

    /// Joins the sets of a `pair`, unless the union would have more than `most` members.
    pub fn join(&mut self, pair: [u32; 2], most: usize) {
        let mut leaders = pair.map(|index| self.leader(index));
        // Union by size keeps the path to a leader short.
        leaders.sort_by_key(|&it| self.sizes[it as usize]);
        let [small, large] = leaders.map(|it| it as usize);
        let size = self.sizes[small] + self.sizes[large];
        if small != large && size as usize <= most {
            self.joined.extend(leaders.iter().filter(|&&it| self.sizes[it as usize] == 1));
            (self.parents[small], self.sizes[large]) = (large as u32, size);
        }
    }

    /// The representative of a ragdoll's set.
    pub fn leader(&self, mut index: u32) -> u32 {
        while self.parents[index as usize] != index {
            index = self.parents[index as usize];
        }
        index
    }

    pub fn is_alone(&self, index: u32) -> bool {
        self.joined.is_empty() || self.sizes[self.leader(index) as usize] == 1
    }
}
