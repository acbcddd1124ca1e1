//! Draws a film's frames, several at once.

use super::film::{Film, Look, Side};
use super::render::render;
use super::tiles::side_by_side;
use crate::parallel;
use image::RgbImage;

impl Film<'_> {
    pub(super) fn draw<'b>(
        &'b self,
        frames: &'b [usize],
        look: &'b Look,
    ) -> impl Iterator<Item = RgbImage> + 'b {
        frames.chunks(self.threads).flat_map(move |batch| {
            parallel::map(&mut batch.to_vec(), |frame| self.picture(*frame, look))
        })
    }

    /// With a network, the server is on the left and the client on the right.
    fn picture(&self, frame: usize, look: &Look) -> RgbImage {
        if self.stage.scene.network.is_none() {
            return render(self, frame, Side::Server, look);
        }
        let sides = [(Side::Server, " server "), (Side::Client, " client ")];
        side_by_side(sides.map(|(side, name)| (render(self, frame, side, look), name)))
    }
}
