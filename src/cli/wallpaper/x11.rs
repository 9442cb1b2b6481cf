//! The background of plain X11: the root window's pixmap.

use std::path::Path;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, CloseDown, ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder, Pixmap,
    PropMode, Rectangle, Screen,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::variable;
use crate::media::{self, Image};
use crate::scene::Size;
use crate::{Error, Result};

/// Where compositors and see-through terminals look for the background, and where its setter marks it as disposable.
const PROPERTIES: [&str; 2] = ["_XROOTPMAP_ID", "ESETROOT_PMAP_ID"];

type Answer<T> = Result<T, Box<dyn std::error::Error>>;

struct Display {
    connection: RustConnection,
    screen: Screen,
}

pub fn monitor_sizes() -> Answer<Vec<Size>> {
    let size = |monitor: Rectangle| Size { width: monitor.width.into(), height: monitor.height.into() };
    Ok(Display::open()?.monitors().into_iter().map(size).collect())
}

/// Puts the picture in the middle of each monitor.
pub fn show(path: &Path) -> Result<()> {
    let name = path.display().to_string();
    let picture = media::decode(&std::fs::read(path).map_err(Error::io(format!("read {name}")))?, &name)?;
    Display::open().and_then(|display| display.keep_as_background(display.paint(&picture.rgb())?)).map_err(|cause| {
        let display = variable("DISPLAY").unwrap_or_default();
        Error::System(format!(
            "cannot set the background of display {} ({cause}); check DISPLAY and XAUTHORITY",
            display.display()
        ))
    })
}

impl Display {
    fn open() -> Answer<Self> {
        let (connection, number) = x11rb::connect(None)?;
        Ok(Self { screen: connection.setup().roots[number].clone(), connection })
    }

    fn whole(&self) -> Rectangle {
        Rectangle { x: 0, y: 0, width: self.screen.width_in_pixels, height: self.screen.height_in_pixels }
    }

    fn monitors(&self) -> Vec<Rectangle> {
        let reply =
            self.connection.randr_get_monitors(self.screen.root, true).ok().and_then(|asked| asked.reply().ok());
        match reply.map(|reply| reply.monitors).filter(|monitors| !monitors.is_empty()) {
            Some(all) => all.iter().map(|m| Rectangle { x: m.x, y: m.y, width: m.width, height: m.height }).collect(),
            None => vec![self.whole()],
        }
    }

    fn paint(&self, rgb: &Image) -> Answer<Pixmap> {
        let Self { connection, screen } = self;
        if screen.root_depth != 24 {
            return Err(format!("it has {} bits of colour, not 24", screen.root_depth).into());
        }
        let (pixmap, brush) = (connection.generate_id()?, connection.generate_id()?);
        connection.create_pixmap(24, pixmap, screen.root, screen.width_in_pixels, screen.height_in_pixels)?.check()?;
        connection.create_gc(brush, pixmap, &CreateGCAux::new().foreground(screen.black_pixel))?;
        connection.poly_fill_rectangle(pixmap, brush, &[self.whole()])?;

        let is_little_endian = connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let pack = |&[r, g, b]: &[u8; 3]| if is_little_endian { [b, g, r, 0] } else { [0, r, g, b] };
        for monitor in self.monitors() {
            let (width, height) = (rgb.width.min(monitor.width.into()), rgb.height.min(monitor.height.into()));
            let (left, top) = ((rgb.width - width) as usize / 2, (rgb.height - height) as usize / 2);
            let x = monitor.x + (monitor.width - width as u16) as i16 / 2;
            let mut y = monitor.y + (monitor.height - height as u16) as i16 / 2;
            let rows: Vec<_> = rgb.data.chunks(rgb.stride()).skip(top).take(height as usize).collect();
            for band in rows.chunks((connection.maximum_request_bytes() / 8 / width.max(1) as usize).max(1)) {
                let pixels = band.iter().flat_map(|row| &row.as_chunks().0[left..][..width as usize]);
                let (data, count) = (pixels.flat_map(pack).collect::<Vec<_>>(), band.len() as u16);
                connection
                    .put_image(ImageFormat::Z_PIXMAP, pixmap, brush, width as u16, count, x, y, 0, 24, &data)?
                    .check()?;
                y += count as i16;
            }
        }
        connection.free_gc(brush)?;
        Ok(pixmap)
    }

    fn keep_as_background(&self, pixmap: Pixmap) -> Answer<()> {
        let (connection, root) = (&self.connection, self.screen.root);
        let mut old = Vec::new();
        for name in PROPERTIES {
            let atom = connection.intern_atom(false, name.as_bytes())?.reply()?.atom;
            let value = connection.get_property(false, root, atom, AtomEnum::PIXMAP, 0, 1)?.reply()?;
            old.extend(value.value32().and_then(|mut values| values.next()));
            connection.change_property32(PropMode::REPLACE, root, atom, AtomEnum::PIXMAP, &[pixmap])?;
        }
        connection.change_window_attributes(root, &ChangeWindowAttributesAux::new().background_pixmap(pixmap))?;
        connection.clear_area(false, root, 0, 0, 0, 0)?;
        // The pixmap has to outlive this connection. By convention, whoever sets the next one frees it.
        connection.set_close_down_mode(CloseDown::RETAIN_PERMANENT)?.check()?;
        if let [shown, disposable] = old[..]
            && shown == disposable
            && shown != pixmap
        {
            // It may be gone already.
            connection.kill_client(shown)?.check().ok();
        }
        Ok(())
    }
}
