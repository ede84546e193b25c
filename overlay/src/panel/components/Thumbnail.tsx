import { useEffect, useRef } from "preact/hooks";
import type { Thumbnail as Request } from "../../protocol";
import type { Review } from "../review";

interface ThumbnailProps {
  of: Request["of"];
  view?: Request["view"];
  review: Review;
}

/** A mark's shot, by its id, or a reference picture. On a canvas, because a page's policy may forbid images. */
export function Thumbnail({ of, view = "small", review }: ThumbnailProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const target = canvas.current;
    if (!target) return;
    const sight = new IntersectionObserver(async (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      sight.disconnect();
      const { text } = await review.call({ type: "thumbnail", of, view });
      if (!text) return;
      const picture = await createImageBitmap(
        new Blob([Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))]),
      );
      [target.width, target.height] = [picture.width, picture.height];
      target.getContext("2d")?.drawImage(picture, 0, 0);
    });
    sight.observe(target);
    return () => sight.disconnect();
  }, [of]);
  return <canvas ref={canvas} class={view === "small" ? "thumbnail" : view} width={1} height={1} />;
}
