import { svelte } from "@sveltejs/vite-plugin-svelte";
import tailwind from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import vue from "@vitejs/plugin-vue";

export default {
  plugins: [react({ include: /\.jsx$/ }), vue(), svelte({ configFile: false }), tailwind()],
  cacheDir: ".cache/node_modules",
};
