<script>
import Total from "./Total.svelte";
</script>

<section style="margin: 60px">
  {#each ["Kettle", "Mug"] as item}
    <p>{item}</p>
  {/each}
  <Total />
</section>
