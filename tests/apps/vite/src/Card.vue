<template>
  <section style="margin: 60px">
    <p>Your order</p>
    <slot />
  </section>
</template>
