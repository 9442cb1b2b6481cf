#!/bin/sh
# Saves one smooth picture in the ways that people do, into tests/data/images. Needs ImageMagick.
# At column x and row y, red is 4x, green is 6y and blue is 100. The grey picture is the red channel.
set -eu
cd "$(dirname "$0")/../tests/data/images"

save() { convert -size 64x40 xc: -channel R -fx '4*i/255' -channel G -fx '6*j/255' -channel B -fx '100/255' +channel \
    -depth 8 -strip "$@"; }
grey() { save -channel R -separate +channel "$@"; }
half_clear="-alpha set -channel A -fx 128/255 +channel"

save PNG24:colour.png
save -interlace PNG PNG24:colour-interlaced.png
save -depth 16 PNG48:colour-16-bit.png
save +dither -colors 256 PNG8:colour-palette.png
save -quality 95 -sampling-factor 1x1 colour.jpg
save -quality 95 -sampling-factor 2x2 colour-subsampled.jpg
save -quality 95 -interlace JPEG colour-progressive.jpg
save -quality 95 -colorspace CMYK colour-cmyk.jpg
save -compress LZW colour.tif
save -depth 16 -compress Zip -define tiff:endian=msb colour-16-bit.tif
save -depth 16 -compress LZW -define tiff:tile-geometry=48x16 colour-tiled.tif
save -compress LZW -interlace Plane colour-planar.tif
save -compress JPEG -quality 95 colour-jpeg.tif
save -colorspace YCbCr -compress JPEG -quality 95 colour-jpeg-ycbcr.tif
save -compress LZW -interlace Plane -define tiff:tile-geometry=48x32 colour-planar-tiled.tif
save -compress LZW -define tiff:rows-per-strip=7 TIFF64:colour-big.tif
save +dither -colors 256 -type Palette -compress LZW colour-palette.tif
save +dither -colors 256 -type Palette -compress Zip -define tiff:endian=msb -define tiff:tile-geometry=48x16 \
    TIFF64:colour-palette-big-tiled.tif
save -depth 16 -compress Zip -interlace Plane colour-planar-16-bit.tif
save -define webp:lossless=true colour.webp
save -quality 95 colour-lossy.webp
grey -define png:color-type=0 grey.png
grey -define png:color-type=0 -define png:bit-depth=16 grey-16-bit.png
grey -quality 95 grey.jpg
grey -compress LZW grey.tif
# shellcheck disable=SC2086
{
    save $half_clear PNG32:colour-alpha.png
    save $half_clear -compress LZW colour-alpha.tif
    save $half_clear -define webp:lossless=true colour-alpha.webp
    grey $half_clear -define png:color-type=4 grey-alpha.png
    grey $half_clear -compress LZW grey-alpha.tif
}
